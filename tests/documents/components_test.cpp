// What each component of a document means.
#include "documents/document_fixture.hpp"

namespace myriad::test {
namespace {

using Components = DocumentTest;

TEST_F(Components, DocumentAndTheSameSceneInCppAreEqual) {
  EXPECT_THAT(open(std::string{yard_document}).warnings, IsEmpty());
  Scene built;
  build_yard(built);
  EXPECT_TRUE(same_scene(scene, built));
  built.find("ball").set_casts_shadows(true);
  EXPECT_FALSE(same_scene(scene, built));
}

TEST_F(Components, DefaultsAreThoseOfTheFormat) {
  const Node node = open_components(a_cube + R"(, {"component": "light"}, {"component": "spin_control"},
      {"component": "particle_emitter", "texture": "none"}, {"component": "fog"}, {"component": "camera"})");
  EXPECT_EQ(node.light(), (Light{PointLight{{}, pi, 10, true}}));
  EXPECT_EQ(node.spin(), (Spin{0, 1}));
  EXPECT_EQ(node.emitter(), ParticleEmitter{.max_particles = 64});
  EXPECT_EQ(node.material().desc(), (MaterialDesc{.name = "lit-shadow", .cull = CullMode::none}));
  EXPECT_EQ(scene.fog(), (Fog{.color = Color::srgb(0.55F, 0.62F, 0.7F), .density = 0.001F}));
  EXPECT_EQ(scene.ambient(), Color::grey(0.08F));
  EXPECT_EQ(opened.camera->lens, (Lens{PerspectiveLens{pi / 3, 0.1, 100}}));
  EXPECT_EQ(DVec3{opened.camera->world_from_view()[3]}, (DVec3{0, 0, 5}));
}

TEST_F(Components, AliasesAndAnyLetterCaseOfEnumsAreRead) {
  const Node node = open_components(R"(
      {"component": "meshRenderer", "mesh": "cube", "material": "lit-shadow", "cull_mode": "FRONT"},
      {"component": "pbrMaterial", "alphaMode": "masked"}, {"component": "detailPin"},
      {"component": "fog", "color": 0, "colorR": 1, "colorG": 0, "colorB": 1})");
  EXPECT_EQ(node.material().desc().cull, CullMode::front);
  EXPECT_EQ(node.material().desc().alpha_mode, AlphaMode::masked);
  EXPECT_TRUE(node.detail_pinned());
  EXPECT_EQ(scene.fog()->color, (Color{1, 0, 1}));
  EXPECT_THAT(opened.warnings, IsEmpty());
}

TEST_F(Components, EveryFormOfColourIsRead) {
  const std::vector<std::pair<std::string, Color>> forms{{"\"#f03\"", {1, 0, 0.2F}},
                                                         {"\"F033\"", {1, 0, 0.2F, 0.2F}},
                                                         {"\"ff0033\"", {1, 0, 0.2F}},
                                                         {"\"#ff003300\"", {1, 0, 0.2F, 0}},
                                                         {"\"#12345\"", {}},
                                                         {R"({"x": 9, "r": 2, "z": 1})", {2, 0, 1}},
                                                         {"[0.5]", {0.5F, 0, 0}},
                                                         {"0.25", Color::grey(0.25F)},
                                                         {"null", {}}};
  for (const auto& [text, color] : forms) {
    const Node node = open_components(R"({"component": "light", "color": )" + text + '}');
    EXPECT_EQ(std::get<PointLight>(*node.light()).color, color) << text;
  }
  EXPECT_TRUE(is_refused(with_components(R"({"component": "light", "color": "#ff00gg"})"), "components[0].color: "));
}

TEST_F(Components, SunPointsTheSameWayBelowATurnedParent) {
  open(with_nodes(R"({"transform": {"rotation": {"x": 1, "y": 2}}, "children": [{"name": "sun", "components": [
      {"component": "light", "type": "Directional", "direction": {"y": 3, "z": 4}}]}]})"));
  const Node sun = scene.find("sun");
  EXPECT_TRUE(close_to(sun.world_rotation() * std::get<DirectionalLight>(*sun.light()).toward_light, {0, 0.6, 0.8}));
}

TEST_F(Components, SunsOwnRotationReplacesItsDirection) {
  const Node sun = open(with_nodes(R"({"transform": {"rotation": {"x": -0.5, "y": 1}},
      "components": [{"component": "light", "type": "Directional"}]})"))
                       .roots[0];
  EXPECT_TRUE(close_to(sun.rotation() * std::get<DirectionalLight>(*sun.light()).toward_light,
                       {-std::sin(1) * std::cos(0.5), std::sin(0.5), std::cos(1) * std::cos(0.5)}));
}

TEST_F(Components, OnlyADocumentWithNoLightGetsASun) {
  open_components(a_cube);
  EXPECT_EQ(opened.default_sun.light(), (Light{DirectionalLight{{0.4F, 0.8F, 0.4F}, {}, pi, false}}));
  open_components(R"({"component": "light"})");
  EXPECT_FALSE(opened.default_sun);
  EXPECT_EQ(scene.node_count(), 1);
}

TEST_F(Components, FirstPrimaryCameraWinsAndIgnoresItsNodesPose) {
  opened = open(with_nodes(R"({"components": [{"component": "camera", "primary": false}]},
      {"name": "rig", "transform": {"position": {"x": 7}}, "components": [
        {"component": "camera", "eye": {"y": 2}, "center": {"x": 3, "y": 2}},
        {"component": "tone_mapping", "exposure": 2},
        {"component": "post_processing", "effects": [{"type": "bloom", "radius": 72}, {"type": "fxaa"}]}]},
      {"components": [{"component": "camera"}, {"component": "tone_mapping", "exposure": 3}]})"));
  EXPECT_TRUE(close_to(opened.camera->project({3, 2, 0}, {100, 100}), {50, 50, 3}, 1e-4));
  EXPECT_EQ(opened.roots[1].position(), (DVec3{7, 0, 0}));
  EXPECT_EQ(opened.view.exposure, 2);
  EXPECT_EQ(opened.view.effects.bloom->radius, 0.1F);
  EXPECT_TRUE(opened.view.effects.fxaa);
  EXPECT_EQ(scene.cameras().size(), 3);
  scene.remove(opened.roots);
  EXPECT_TRUE(scene.cameras().empty());
}

TEST_F(Components, SunsShadowsEndOnlyWhereTheDocumentSays) {
  open_components(R"({"component": "light", "type": "Directional"})");
  EXPECT_FALSE(opened.view.shadows.distance);
  open_components(R"({"component": "light", "type": "Directional", "shadowDistance": 40})");
  EXPECT_EQ(opened.view.shadows.distance, 40);
}

TEST_F(Components, ViewportMeetsThePictureAsItsScalingSays) {
  const auto corner = [&](const std::string& scaling) {
    open_components(R"({"component": "camera", "projection": "orthographic",
        "viewport": {"width": 4, "height": 2, "scaling": ")" +
                    scaling + "\"}}");
    return opened.camera_for({100, 100})->project({2, 1, 0}, {100, 100});
  };
  EXPECT_TRUE(close_to(corner("fit"), {100, 25, 5}));
  EXPECT_TRUE(close_to(corner("fill"), {150, 0, 5}));
  EXPECT_TRUE(close_to(corner("stretch"), {100, 0, 5}));
  EXPECT_TRUE(close_to(corner("screen"), {52, 49, 5}));
}

TEST_F(Components, SkyIsTakenAsItShowsOnTheScreen) {
  open_components(R"({"component": "skybox", "type": "solidcolor", "horizonColor": "#336699"})");
  const auto sky = std::get<GradientSky>(*scene.sky());
  EXPECT_EQ(sky.horizon, Color::srgb(0x336699));
  EXPECT_EQ(sky.zenith, sky.horizon);
  EXPECT_EQ(sky.sun_radius, 0);
  open_components(R"({"component": "skybox", "enabled": false})");
  EXPECT_FALSE(scene.sky());
}

TEST_F(Components, CubemapKeepsItsFacesAndLightsNothing) {
  Image strip = Image::filled({12, 2}, {0, 0, 0, 255});
  strip.at(0, 0).r = 255;
  save_png(strip, folder / "sky.png");
  open_components(R"({"component": "skybox", "type": "Cubemap", "cubemapPath": "sky.png", "exposure": 2})");
  EXPECT_EQ(scene.environment()->panorama.images()[0].at(0, 0), (Vec3{1, 0, 0}));
  EXPECT_EQ(scene.environment()->intensity, 2);
  EXPECT_FALSE(scene.environment()->lights);
  EXPECT_THAT(save(), Not(HasSubstr("environment")));
}

TEST_F(Components, AlphaCountsOnlyOnATransparentSurface) {
  const std::string faint = R"(, {"component": "pbr_material", "baseColorFactor": [1, 0, 0, 0.5]})";
  Node node = open_components(a_cube + faint);
  EXPECT_EQ(node.color(), (Color{1, 0, 0, 1}));
  EXPECT_EQ(node.material().desc().alpha_mode, AlphaMode::opaque);
  node = open_components(R"({"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow",
      "transparent": true, "additive": true, "billboard": true, "maxDrawDistance": 30})" +
                         faint);
  EXPECT_EQ(node.color(), (Color{1, 0, 0, 0.5F}));
  EXPECT_EQ(node.material().desc().alpha_mode, AlphaMode::additive);
  EXPECT_TRUE(node.billboard());
  EXPECT_EQ(node.draw_distance(), 30);
}

TEST_F(Components, ManyDistinctSurfacesDoNotEachTakeAMaterial) {
  std::string nodes;
  for (int index = 0; index < 5000; ++index) {
    nodes += std::string{index > 0 ? "," : ""} + R"({"components": [)" + a_cube +
             R"(, {"component": "pbr_material", "roughness": )" + std::to_string(index) + "e-4}]}";
  }
  opened = open(with_nodes(nodes));
  EXPECT_LT(scene.materials().size(), 4200);
  EXPECT_EQ(opened.roots.back().material_override().roughness, 0.4999F);
  EXPECT_THAT(save(), testing::AllOf(HasSubstr("4999e-4"), Not(HasSubstr("myriad"))));
}

TEST_F(Components, KeyframesLoopAndMixEulerAngles) {
  const Node node = open_components(R"({"component": "keyframe_animation", "duration": 4,
      "position": [{"time": 1, "value": {"x": 2}}, {"time": 3, "value": {"x": 6}}],
      "rotation": [{"time": 0, "value": {}}, {"time": 4, "value": {"z": 10}}]})");
  EXPECT_EQ(node.position().x, 2);
  scene.advance(6);
  EXPECT_EQ(node.position().x, 4);
  EXPECT_TRUE(close_to(node.rotation() * Vec3{1, 0, 0}, {std::cos(5), std::sin(5), 0}));
}

TEST_F(Components, SpinReplacesYAndKeepsTheTilt) {
  const Node node = open(with_nodes(R"({"transform": {"rotation": {"x": 0.3, "y": 3, "z": 0.2}},
      "components": [{"component": "spin_control", "radians": 1, "speed": 2}]})"))
                        .roots[0];
  scene.advance(0.75);
  EXPECT_TRUE(close_to(node.rotation() * Vec3{1, 2, 3}, from_euler({0.3F, 2.5F, 0.2F}) * Vec3{1, 2, 3}, 1e-5));
}

TEST_F(Components, TextureClipsStartWithTheChosenOne) {
  const Node node = open_components(R"({"component": "texture_clips", "columns": 4.0, "rows": 2, "clip": "b",
      "clips": {"z": {}, "b": {"firstFrame": 4, "frameCount": 3, "framesPerSecond": 2, "loop": false}}})");
  EXPECT_EQ(node.sprite_clips(), (SpriteClips{4, 2, {{"z", 0, 1, 12, true}, {"b", 4, 3, 2, false}}}));
  scene.advance(0.5);
  EXPECT_EQ(node.sprite_frame(), 5);
}

TEST_F(Components, ParticlesTakeDegreesAndAnImageFile) {
  save_png(Image::filled({2, 1}, {1, 2, 3, 4}), folder / "Spark.PNG");
  ParticleEmitter emitter = *open_components(R"({"component": "particle_emitter", "texture": "Spark.PNG",
      "startAlpha": 0.5, "endColor": [1, 0, 0], "coneHalfAngleDegrees": 90, "stretchWithVelocity": true,
      "spin": {"minDegreesPerSecond": -180, "maxDegreesPerSecond": 180}, "space": "Local", "burstCount": 7})")
                                 .emitter();
  EXPECT_EQ(std::exchange(emitter.texture, {}).image(), Image::filled({2, 1}, {1, 2, 3, 4}));
  EXPECT_EQ(emitter, (ParticleEmitter{.max_particles = 64,
                                      .burst_count = 7,
                                      .color = {1, 1, 1, 0.5F},
                                      .end_color = Color{1, 0, 0, 0.5F},
                                      .cone_half_angle = pi / 2,
                                      .stretch = 0.05F,
                                      .min_spin = -pi,
                                      .max_spin = pi,
                                      .space = ParticleSpace::local}));
}

TEST_F(Components, DocumentIsTurnedAndScaledToFitTheScene) {
  scene = Scene{{.up = UpAxis::z, .metres_per_unit = 0.01}};
  open(with_nodes(R"({"name": "lamp", "transform": {"position": {"y": 2}}, "components": [{"component": "light"}]})"));
  EXPECT_TRUE(close_to(scene.find("lamp").world_position(), {0, 0, 200}, 1e-3));
  EXPECT_EQ(std::get<PointLight>(*scene.find("lamp").light()).range, 1000);
}

TEST_F(Components, SlipsAreWarnedOfWithTheirPaths) {
  opened = open(with_nodes(R"({"components": [)" + a_cube + R"(]},
      {"transform": {"postion": {}, "scale": {"x": 2}},
       "components": [{"component": "light", "color": [1, 1]}, {"component": "skybx"}, {"component": "skybx"}]})"));
  EXPECT_THAT(opened.warnings,
              ElementsAre(HasSubstr("nodes[1].transform.scale: an axis that is left out is 0"),
                          HasSubstr(R"(nodes[1].transform.postion: "postion" of a transform is kept, but has no )"
                                    R"(effect (did you mean "position"?))"),
                          HasSubstr("nodes[1].components[0].color: a colour has 3 or 4 numbers"),
                          HasSubstr(R"(nodes[1].components[1]: the component "skybx" is kept, but not drawn )"
                                    R"((did you mean "skybox"?) (and in 1 more))")));
}

TEST_F(Components, DocumentWithNothingToDrawSaysSo) {
  EXPECT_THAT(open("{}").warnings, ElementsAre(HasSubstr("nothing to draw")));
}

TEST_F(Components, ValuesThatBreakTheFormatAreRefusedWithTheirPaths) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"({"component": "camera", "fovYDegrees": 180})", ".fovYDegrees: must be between 0 and 180"},
      {R"({"component": "camera", "near": 2, "far": 1})", ".far: must be above 2"},
      {R"({"component": "camera", "eye": [1, 2, 3]})", ".eye: must be a vector"},
      {R"({"component": "light", "type": "Spot"})", R"(.type: must be one of Point, Directional, not "Spot")"},
      {R"({"component": "light", "intensity": "1"})", ".intensity: must be a number, not a string"},
      {R"({"component": "light", "intensity": 1e999})", ".intensity: \"1e999\" is too large"},
      {R"({"component": "pbr_material", "metallic": 2})", ".metallic: must be from 0 to 1, not 2"},
      {R"({"component": "mesh_renderer", "mesh": "cube", "matrial": "x"})", R"(: "material" is missing (there is)"},
      {R"({"component": "texture_animation", "columns": 1.5})", ".columns: must be a whole number"},
      {R"({"component": "texture_animation", "firstFrame": 1})", ": 1 cells from cell 1 do not fit"},
      {R"({"component": "keyframe_animation", "duration": 1, "scale": [{"time": 2}]})", ".scale[0].time: 2 is past"},
      {"{}", R"(: "component" is missing)"}};
  for (const auto& [component, words] : faults) {
    EXPECT_TRUE(is_refused(with_components(component), "in.scene.json: nodes[0].components[0]" + words));
  }
  EXPECT_TRUE(is_refused(
      with_components(R"({"component": "texture_animation"}, {"component": "texture_clips", "clips": {"a": {}}})"),
      "nodes[0]: a node cannot have both"));
  EXPECT_TRUE(is_refused(R"({"nodes": 7, "version": 2})", "version 2, and the newest", ErrorCode::unsupported));
}

}  // namespace
}  // namespace myriad::test
