#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

/// A floor seen from straight above at 16 pixels a unit, under a sun at 45 degrees toward +X: a point at height h
/// throws its shadow h toward -X.
class Shadows : public RenderTest {
 protected:
  Shadows() {
    size = {128, 128};
    camera = Camera::orthographic({.eye = {0, 20, 0}, .up = {0, 0, -1}, .height = 8, .far_plane = 30});
    view.settings.shadows.map_size = 512;
    sun.set_light(DirectionalLight{.toward_light = toward_sun, .casts_shadows = true});
  }

  /// The share of the light that reaches each pixel.
  ImageOf<float> light_share() {
    const Image shadowed = frame();
    ViewSettings settings = view.settings;
    settings.shadows.enabled = false;
    const Image bare = renderer->capture(scene, camera, size, {.view = settings}).color;
    auto shares = ImageOf<float>::filled(size);
    const auto linear = [](Rgba8 pixel) { return linear_from_srgb(static_cast<float>(pixel.g) / 255); };
    std::ranges::transform(shadowed.pixels, bare.pixels, shares.pixels.begin(), [&](Rgba8 with, Rgba8 without) {
      return without.g < 40 ? 1 : linear(with) / linear(without);
    });
    return shares;
  }
  float light_at(DVec3 point) { return at(light_share(), point); }

  /// A thin square, flat, whose shadow is centred on `target`.
  Node add_roof(DVec3 target, double height, Material material = {}) {
    return scene.add({.mesh = square,
                      .material = material ? material : matte,
                      .position = target + DVec3{height, height, 0},
                      .rotation = from_euler({degrees(-90), 0, 0})});
  }
  std::uint64_t shadow_draws() {
    const std::vector<std::uint64_t> draws = counted_frame().draws.shadow;
    return std::accumulate(draws.begin(), draws.end(), std::uint64_t{0});
  }
  void look_along_the_floor(DVec3 eye = {0, 2, 6}) {
    floor.set_scale({400, 1, 400});
    camera = Camera::perspective({.eye = eye, .target = {eye.x, 0, eye.z - 6}, .fov = degrees(60), .near_plane = 0.1});
  }

  static constexpr Vec3 toward_sun{1, 1, 0};
  Node sun = scene.add();
  Node floor = scene.add({.mesh = scene.add_mesh(shapes::plane()), .material = matte, .scale = {8, 1, 8}});
};

TEST_F(Shadows, ObjectPastItsDrawDistanceGoesWithItsShadow) {
  const Node roof = add_roof({-1, 0, 0}, 2, unlit(red));
  const Node veil = add_roof({-1, 0, 2}, 2, unlit(blue, AlphaMode::blended));
  for (const Node node : {roof, veil}) {
    node.set_draw_distance(19);
  }
  for (const double height : {20.0, 21.5, 20.0}) {
    camera.position.y = height;
    const std::size_t pixels = height < 21 ? 256 : 0;
    EXPECT_EQ(count_of(frame(), red), pixels);
    EXPECT_EQ(count_of(frame(), blue), pixels);
    EXPECT_NEAR(light_at({-1, 0, 0}), height < 21 ? 0 : 1, 0.02);
    EXPECT_TRUE(frame_is_plain());
  }
}

TEST_F(Shadows, EdgesLieWhereGeometryPutsThem) {
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    const Node roof = add_roof({-1, 0, 0}, 2);
    const ImageOf<float> light = light_share();
    // The area in shadow and its centre fix the edges to well under a pixel.
    double area = 0;
    DVec2 moment{0};
    for (std::uint32_t y = 0; y < size.height; ++y) {
      for (std::uint32_t x = 0; x < size.width; ++x) {
        area += 1 - light.at(x, y);
        moment += DVec2{x + 0.5, y + 0.5} * (1.0 - light.at(x, y));
      }
    }
    EXPECT_NEAR(area, 16 * 16, 8);
    EXPECT_NEAR(moment.x / area, 64 - 16, 0.6);
    EXPECT_NEAR(moment.y / area, 64, 0.3);
    EXPECT_LT(at(light, {-1, 0, 0}), 0.01);
    scene.remove(roof);
  }
}

TEST_F(Shadows, SoftnessWidensTheEdge) {
  view.settings.shadows.map_size = 128;
  add_roof({-1, 0, 0}, 2);
  const auto penumbra = [&](float softness) {
    view.settings.shadows.softness = softness;
    return std::ranges::count_if(light_share().pixels, [](float share) { return share > 0.1 && share < 0.9; });
  };
  EXPECT_GT(penumbra(1), penumbra(0));
  EXPECT_GT(penumbra(4), 2 * penumbra(1));
}

TEST_F(Shadows, NoSurfaceShadowsItselfAtAnyAngleOrScale) {
  for (const float scale : {1e-3F, 1.0F, 1e3F}) {
    floor.set_scale(Vec3{8 * scale});
    camera = Camera::orthographic(
        {.eye = {0, 20 * scale, 0}, .up = {0, 0, -1}, .height = 8 * scale, .far_plane = 30 * scale});
    for (const float elevation : {90.0F, 45.0F, 8.0F}) {
      for (const float softness : {0.0F, 1.0F, 4.0F}) {
        view.settings.shadows.softness = softness;
        const Vec3 toward{0.8F * std::cos(degrees(elevation)), std::sin(degrees(elevation)),
                          0.6F * std::cos(degrees(elevation))};
        sun.set_light(DirectionalLight{.toward_light = toward, .casts_shadows = true});
        EXPECT_GT(std::ranges::min(light_share().pixels), 0.97) << scale << " " << elevation << " " << softness;
      }
    }
  }
}

TEST_F(Shadows, ASphereIsCleanOnItsLitSide) {
  scene.remove(floor);
  scene.add({.mesh = scene.add_mesh(shapes::sphere({.radius = 3})), .material = matte});
  EXPECT_GT(std::ranges::min(light_share().pixels), 0.9);
}

TEST_F(Shadows, ObjectsChooseToCastAndToReceive) {
  const Node roof = add_roof({-1, 0, 0}, 2);
  roof.set_casts_shadows(false);
  EXPECT_GT(light_at({-1, 0, 0}), 0.99);
  roof.set_casts_shadows(true);
  EXPECT_LT(light_at({-1, 0, 0}), 0.01);
  floor.set_receives_shadows(false);
  EXPECT_GT(light_at({-1, 0, 0}), 0.99);
}

TEST_F(Shadows, HiddenAndAdditiveObjectsAndCatchersCastNone) {
  add_roof({-1, 0, -3}, 2).set_visible(false);
  add_roof({-1, 0, -1}, 2, unlit(black, AlphaMode::additive));
  add_roof({-1, 0, 1}, 2, scene.add_material({.base_color = black, .shadow_catcher = true}));
  add_roof({-1, 0, 3}, 2).set_layers(2);
  view.settings.layers = default_layer;
  EXPECT_GT(std::ranges::min(light_share().pixels), 0.97);
}

TEST_F(Shadows, ABlendedSurfaceStopsItsShareOfTheLightWithNoPattern) {
  view.settings.shadows.map_size = 128;  // texels are larger than pixels
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    const Node roof = add_roof({-1, 0, 0}, 2);
    roof.set_scale(Vec3{2});
    for (const float opacity : {0.1F, 0.3F, 0.5F, 0.8F, 0.99F}) {
      roof.set_opacity(opacity);
      const ImageOf<float> light = light_share();
      for (int pixel = 0; pixel < 49; ++pixel) {
        const int row = pixel / 7;
        ASSERT_NEAR(at(light, DVec3{-19 + (pixel % 7), 0, row - 3} / 16.0), 1 - opacity, 0.04) << opacity;
      }
      EXPECT_GT(at(light, {1, 0, 0}), 0.97) << "it shadows itself";
    }
    scene.remove(roof);
  }
}

TEST_F(Shadows, PartialShadowsFollowTheirMapAndMaterialAndHideNoSolidOne) {
  const Texture alphas = scene.add_texture({2, 1, {{255, 255, 255, 255}, {255, 255, 255, 128}}});
  const Material veil =
      scene.add_material({.alpha_mode = AlphaMode::blended,
                          .base_color_map = {alphas, {.magnify = Filter::nearest, .minify = Filter::nearest}}});
  add_roof({-1, 0, 0}, 2, veil);
  EXPECT_NEAR(light_at({-1.25, 0, 0}), 0, 0.02);
  EXPECT_NEAR(light_at({-0.75, 0, 0}), 0.5, 0.02);
  veil.edit([](MaterialDesc& desc) { desc.base_color.a = 0.5F; });
  EXPECT_NEAR(light_at({-0.75, 0, 0}), 0.75, 0.02);
  add_roof({-1, 0, 0}, 1.5);
  EXPECT_LT(light_at({-0.75, 0, 0}), 0.01);
}

TEST_F(Shadows, OverlappingPartialShadowsMultiplyInTheMean) {
  double sum = 0;
  for (int pair = 0; pair < 30; ++pair) {
    const std::array roofs{add_roof({-1, 0, 0}, 2), add_roof({-1, 0, 0}, 3)};
    for (const Node roof : roofs) {
      roof.set_opacity(0.5F);
    }
    sum += light_at({-1, 0, 0});
    for (const Node roof : roofs) {
      roof.set_visible(false);
    }
  }
  EXPECT_NEAR(sum / 30, 0.25, 0.04);
}

TEST_F(Shadows, GlassStopsWhatItReflectsAndAbsorbs) {
  add_roof({-1, 0, -2}, 2, scene.add_material({.roughness = 0, .transmission = 1}));
  add_roof({-1, 0, 0}, 2, scene.add_material({.base_color = Color::grey(0.5F), .transmission = 1}));
  add_roof({-1, 0, 2}, 2, scene.add_material({.transmission = 0.25F}));
  EXPECT_NEAR(light_at({-1, 0, -2}), 0.96, 0.035);
  EXPECT_NEAR(light_at({-1, 0, 0}), 0.48, 0.035);
  EXPECT_NEAR(light_at({-1, 0, 2}), 0.24, 0.035);
}

TEST_F(Shadows, ALampThrowsPartialShadowsToo) {
  sun.set_light(PointLight{.intensity = 20, .casts_shadows = true});
  sun.set_position({3, 4, 0});
  add_roof({-1, 0, 0}, 2).set_opacity(0.75F);
  EXPECT_NEAR(light_at({-1, 0, 0}), 0.25, 0.02);
}

TEST_F(Shadows, ASealedRoomIsBlackUnderMsaa) {
  view.settings.msaa = true;
  size = {200, 150};
  view.settings.shadows = {};
  sun.set_light(DirectionalLight{.toward_light = {0.6F, 1, 0.4F}, .casts_shadows = true});
  for (const double side : {-1.0, 1.0}) {
    add_box(matte, {4.05 * side, 1.5, 0}, {0.1F, 3.2F, 8.2F});
    add_box(matte, {0, 1.5, 4.05 * side}, {8.2F, 3.2F, 0.1F});
  }
  add_box(matte, {0, 3.05, 0}, {8.2F, 0.1F, 8.2F});
  for (const DVec3 eye : {DVec3{3, 0.3, 3.5}, DVec3{-3.5, 1.6, -1}, DVec3{0.5, 2.5, 3.9}, DVec3{3.9, 0.05, -3.9}}) {
    camera = Camera::perspective({.eye = eye, .target = {-eye.x, 0.3, -eye.z}, .fov = degrees(80), .near_plane = 0.02});
    EXPECT_EQ(count_of(frame(), black), 200U * 150) << eye.x;
  }
}

TEST_F(Shadows, AMaskedSurfaceCastsItsCutOut) {
  const Texture half = scene.add_texture({2, 1, {{255, 255, 255, 255}, {255, 255, 255, 0}}});
  const Material cut =
      scene.add_material({.alpha_mode = AlphaMode::masked,
                          .base_color_map = {half, {.magnify = Filter::nearest, .minify = Filter::nearest}}});
  add_roof({-1, 0, 0}, 2, cut);
  EXPECT_LT(light_at({-1.25, 0, 0}), 0.01);
  EXPECT_GT(light_at({-0.75, 0, 0}), 0.99);
  half.set({2, 1, {{255, 255, 255, 0}, {255, 255, 255, 255}}});
  EXPECT_GT(light_at({-1.25, 0, 0}), 0.99);
}

TEST_F(Shadows, ACasterFarOutsideTheViewCastsIntoItsEdge) {
  look_along_the_floor();
  const DVec3 edge = [&] {
    const Ray ray = camera.ray({126.5, 100.5}, size);
    return ray.origin - (ray.direction * (ray.origin.y / ray.direction.y));
  }();
  const Node roof = add_roof(edge + DVec3{0.2, 0, 0}, 150);
  EXPECT_LT(light_at(edge), 0.01);
  counted_frame();
  EXPECT_EQ(outcome(roof), Outcome::frustum_culled);
}

TEST_F(Shadows, ACasterBehindAWallStillCasts) {
  add_roof({-1, 0, 0}, 2);
  const Node roof = add_roof({-1, 0, 0}, 3);
  const Node wall = add_box(matte, {2, 10, 0}, {4, 0.1, 4});
  wall.set_casts_shadows(false);
  frame();
  frame();
  counted_frame();
  EXPECT_EQ(outcome(roof), Outcome::occluded);
  EXPECT_LT(light_at({-1, 0, 0}), 0.01);
}

TEST_F(Shadows, EveryCascadeShadowsAndTheyFadeOutAtTheDistance) {
  look_along_the_floor();
  size = {256, 256};
  view.settings.shadows.distance = 40;
  add_roof({0, 0, 0}, 300).set_scale({8, 300, 1});  // a strip along the whole view
  const ImageOf<float> light = light_share();
  for (int step = 0; step < 128; ++step) {
    const double z = 4 - (0.25 * step);
    EXPECT_LT(at(light, {0, 0, z}), 0.01) << z;
  }
  EXPECT_GT(at(light, {0, 0, -45}), 0.99);
  EXPECT_EQ(counted_frame().draws.shadow.size(), 4);
}

// A camera that moves by whole pixels must see the same edge, moved: a map that did not snap would resample it.
TEST_F(Shadows, EdgesDoNotCrawlWhenTheCameraMoves) {
  floor.set_scale({400, 1, 400});
  view.settings.shadows.map_size = 128;
  add_roof({-1, 0, 0}, 2).rotate_z(0.3F);
  const ImageOf<float> before = light_share();
  camera.position += DVec3{3.0 / 16, 0, 5.0 / 16};
  const ImageOf<float> after = light_share();
  for (std::uint32_t y = 30; y < 90; ++y) {
    for (std::uint32_t x = 20; x < 64; ++x) {
      ASSERT_NEAR(after.at(x, y), before.at(x + 3, y + 5), 0.02) << x << " " << y;
    }
  }
}

TEST_F(Shadows, EdgesDoNotCrawlWhenTheCameraTurns) {
  floor.set_scale({400, 1, 400});
  camera = Camera::perspective({.eye = {0, 8, 0}, .up = {0, 0, -1}, .near_plane = 0.1});
  view.settings.shadows.map_size = 128;
  size = {129, 129};
  const Node roof = add_roof({0.42, 0, 0.1}, 6);  // its edge passes under the camera
  roof.rotate_z(0.3F);
  const auto under_the_camera = [&] { return light_share().at(64, 64); };
  const float first = under_the_camera();
  EXPECT_GT(first, 0.1);
  EXPECT_LT(first, 0.9);
  for (int turn = 1; turn < 6; ++turn) {
    camera.look_at({0, 0, 0}, {std::sin(0.37 * turn), 0, -std::cos(0.37 * turn)});
    EXPECT_NEAR(under_the_camera(), first, 0.02) << turn;
  }
}

TEST_F(Shadows, AMapInWhichNothingChangedIsNotDrawnAgain) {
  look_along_the_floor();
  const Node near_roof = add_roof({0, 0, 0}, 2);
  const Node far_roof = add_roof({0, 0, 190}, 2);
  view.settings.shadows.distance = 100;
  const Node ghost = add_roof({1, 0, 0}, 2, unlit(red, AlphaMode::additive));
  EXPECT_GT(shadow_draws(), 0);
  EXPECT_EQ(shadow_draws(), 0);
  EXPECT_LT(counted_frame().upload_bytes, 4096);
  far_roof.translate({1, 0, 0});
  ghost.translate({0.1, 0, 0});
  matte.edit([](MaterialDesc& desc) { desc.roughness = 0.9F; });
  EXPECT_EQ(shadow_draws(), 0);
  near_roof.set_position(far_roof.position());  // only where it was is in a map
  EXPECT_GT(shadow_draws(), 0);
  EXPECT_GT(light_at({0, 0, 0}), 0.99);
}

TEST_F(Shadows, DrawingIntoATextureThatDisplacesACasterRenewsItsMap) {
  const Texture heights = scene.add_texture(Image::filled({4, 4}, {0, 0, 0, 255}));
  const Shader shader = scene.add_shader(
      {.wgsl = "fn displace(in: VertexInput) -> Displaced {\n"
               "  return Displaced(in.normal * sample_map_level(DATA_MAP0, in.uv0, 0.0).g, in.normal);\n}",
       .max_displacement = 1});
  MaterialDesc desc;
  desc.shader = shader;
  desc.custom_data_map0.texture = heights;
  add_roof({0, 0, 0}, 2, scene.add_material(desc));
  EXPECT_GT(shadow_draws(), 0);
  EXPECT_EQ(shadow_draws(), 0);
  const Scene empty;
  View painter{{.background = green}};
  renderer->render(empty, camera, painter, heights);
  EXPECT_GT(shadow_draws(), 0);
}

TEST_F(Shadows, FarCascadesServeAMovingCameraForAWhile) {
  look_along_the_floor();
  for (int roof = 0; roof < 30; ++roof) {
    add_roof({(roof % 5) - 2, 0, -3 * roof}, 1);
  }
  frame();
  std::uint64_t farthest_drawn = 0;
  for (int step = 0; step < 40; ++step) {
    camera.position.z -= 1;
    farthest_drawn += counted_frame().draws.shadow.at(3);
    const Image kept = frame();
    const Image fresh = plain_picture();
    const auto close = [](Rgba8 a, Rgba8 b) { return std::abs(a.g - b.g) <= 3; };  // the maps' numbers round otherwise
    ASSERT_TRUE(std::ranges::equal(kept.pixels, fresh.pixels, close)) << step;
  }
  EXPECT_GE(farthest_drawn, 1);
  EXPECT_LE(farthest_drawn, 4);
}

TEST_F(Shadows, AutomaticLevelsLeaveALitSurfaceClean) {
  scene.remove(floor);
  scene.add({.mesh = scene.add_mesh(shapes::sphere({.radius = 3, .segments = 128, .rings = 64})), .material = matte});
  view.settings.shadows.map_size = 128;
  renderer->prepare(scene, view.settings);
  view.settings.level_error = 0.05F;
  EXPECT_GT(std::ranges::min(light_share().pixels), 0.85);
}

TEST_F(Shadows, KeptMapsGiveThePictureOfFreshOnesThroughAnyEdit) {
  look_along_the_floor();
  const Node roof = add_roof({0, 0, 0}, 1);
  const Node lamp = scene.add({.position = {-1, 3, 1}});
  lamp.set_light(PointLight{.range = 9, .casts_shadows = true});
  const Node parent = scene.add();
  const Node cube = scene.add({.mesh = box, .material = matte, .position = {-1, 1, 0}, .parent = parent});
  const std::vector<std::function<void()>> edits{
      [&] { parent.translate({0.5, 0, 0}); },
      [&] { cube.rotate_y(0.5F); },
      [&] { parent.set_visible(false); },
      [&] { parent.set_visible(true); },
      [&] { box.set(shapes::box({0.3, 1, 2})); },
      [&] { square.update_vertices({.positions = std::array{Vec3{0}}}); },
      [&] { lamp.translate({1, 0, 0}); },
      [&] { sun.rotate_y(1); },
      [&] { cube.set_material_override({.alpha_mode = AlphaMode::blended}); },
      [&] { cube.set_material_override({}); },
      [&] { view.settings.sections = {{.point = {0, 1, 0}, .normal = {0, 1, 0}}}; },
      [&] { view.settings.sections = {}; },
      [&] { view.settings.shadows.map_size = 256; },
      [&] { camera.position.x += 0.3; },
      [&] { scene.remove(roof); },
      [&] { scene.remove(box); }};
  for (std::size_t index = 0; index < edits.size(); ++index) {
    frame();
    edits[index]();
    const Image kept = frame();
    // The plain path's maps are the hardware's, whose edges differ a little from computed ones.
    View fresh{view.settings};
    fresh.settings.plain = view.settings.rasteriser != Rasteriser::compute;
    std::swap(view, fresh);
    EXPECT_TRUE(same(kept, frame())) << "after edit " << index;
    std::swap(view, fresh);
  }
}

TEST_F(Shadows, AMeshRedrawsOnlyTheMapsThatItsObjectsAreIn) {
  sun.set_position({-3, 3, 0});
  sun.set_light(SpotLight{.direction = {0, -1, 0}, .outer_angle = degrees(20), .casts_shadows = true});
  floor.set_casts_shadows(false);
  add_roof({-4, 0, 0}, 1);
  const Mesh unused = scene.add_mesh(shapes::box());
  const Mesh elsewhere = scene.add_mesh(shapes::box());
  scene.add({.mesh = elsewhere, .material = matte, .position = {3, 1, 0}});
  EXPECT_GT(shadow_draws(), 0);
  scene.remove(unused);
  EXPECT_EQ(shadow_draws(), 0);
  elsewhere.set(shapes::box({0.5, 0.5, 0.5}));
  EXPECT_EQ(shadow_draws(), 0);
  elsewhere.update_vertices({.positions = std::array{Vec3{0}}});
  EXPECT_EQ(shadow_draws(), 0);
  elsewhere.set(shapes::box({13, 0.1, 0.1}));
  EXPECT_GT(shadow_draws(), 0);
  EXPECT_TRUE(frame_is_plain());
  scene.remove(elsewhere);
  EXPECT_GT(shadow_draws(), 0);
  EXPECT_TRUE(frame_is_plain());
}

TEST_F(Shadows, MapsTakeLevelsFromTheCamera) {
  const Mesh wide = scene.add_mesh(shapes::plane({.size = {1, 3}}));
  const Mesh narrow = scene.add_mesh(shapes::plane({.size = {1, 1}}));
  scene.add({.material = matte, .levels = scene.add_levels({{{wide, {}, 20}, {narrow}}}), .position = {1, 2, 0}});
  EXPECT_LT(light_at({-1, 0, 1.2}), 0.01);
  camera.position.y = 26;
  EXPECT_GT(light_at({-1, 0, 1.2}), 0.99);
  EXPECT_LT(light_at({-1, 0, 0}), 0.01);
}

TEST_F(Shadows, ALargeMeshInPiecesCastsWhole) {
  const Mesh ball = scene.add_mesh(shapes::sphere({.radius = 1, .segments = 256, .rings = 140}));
  scene.add({.mesh = ball, .material = matte, .position = {2, 3, 0}});
  view.settings.level_error = 0.01F;
  view.settings.shadows.map_size = 2048;
  renderer->prepare(scene, view.settings);
  const ImageOf<float> light = light_share();
  const auto dark = std::ranges::count_if(light.pixels, [](float share) { return share < 0.5; });
  EXPECT_NEAR(static_cast<double>(dark), std::numbers::pi * std::numbers::sqrt2 * 16 * 16, 30);
}

TEST_F(Shadows, TheyAreAsSharpAtTheEarthsRadius) {
  const Node roof = add_roof({-1, 0, 0}, 2);
  const DVec3 far_away{6.4e6, 1e6, -3e6};
  for (const Node& node : {roof, floor}) {
    node.translate(far_away);
  }
  camera.position += far_away;
  const ImageOf<float> light = light_share();
  EXPECT_LT(at(light, far_away + DVec3{-1.4, 0, 0}), 0.02);
  EXPECT_GT(at(light, far_away + DVec3{-1.62, 0, 0}), 0.98);
}

TEST_F(Shadows, APointLightShadowsThroughEveryFaceAndAcrossTheirSeams) {
  scene.remove(sun);
  scene.add({.position = {0, 1, 0}}).set_light(PointLight{.intensity = 40, .casts_shadows = true});
  EXPECT_GT(std::ranges::min(light_share().pixels), 0.97);
  // A flat ring at half the lamp's height throws one twice as wide, over five faces.
  scene.add({.mesh = scene.add_mesh(shapes::torus({.radius = 0.65F, .tube_radius = 0.25F})),
             .material = matte,
             .position = {0, 0.5, 0},
             .scale = {1, 0.01, 1}});
  const ImageOf<float> light = light_share();
  for (int step = 0; step < 72; ++step) {
    const DVec3 outward{std::cos(step * std::numbers::pi / 36), 0, std::sin(step * std::numbers::pi / 36)};
    for (const double radius : {1.0, 1.2, 1.41, 1.65}) {
      EXPECT_LT(at(light, outward * radius), 0.02) << step << " " << radius;
    }
    EXPECT_GT(at(light, outward * 1.95), 0.97) << step;
  }
  EXPECT_EQ(counted_frame().draws.shadow.size(), 6);
}

TEST_F(Shadows, ASpotLightsShadowGrowsWithDistance) {
  scene.remove(sun);
  const Node spot = scene.add({.position = {0, 4, 0}});
  scene.add({.mesh = square, .material = matte, .position = {0, 2, 0}, .rotation = from_euler({degrees(-90), 0, 0})});
  for (const auto& [angle, maps] : {std::pair{45.0F, 1}, std::pair{80.0F, 6}}) {
    spot.set_light(
        SpotLight{.direction = {0, -1, 0}, .intensity = 40, .outer_angle = degrees(angle), .casts_shadows = true});
    const ImageOf<float> light = light_share();
    EXPECT_LT(at(light, {0.85, 0, 0}), 0.02);
    EXPECT_GT(at(light, {1.15, 0, 0}), 0.98);
    EXPECT_EQ(counted_frame().draws.shadow.size(), maps);
  }
}

TEST_F(Shadows, TheLampsThatMatterMostGetTheBudget) {
  scene.remove(sun);
  const auto add_lamp = [&](double x, float intensity) {
    scene.add({.position = {x, 2, 0}})
        .set_light(SpotLight{.direction = {0, -1, 0}, .intensity = intensity, .range = 5, .casts_shadows = true});
    scene.add({.mesh = square, .material = matte, .position = {x, 1, 0}, .rotation = from_euler({degrees(-90), 0, 0})});
  };
  for (int unseen = 0; unseen < 20; ++unseen) {
    add_lamp(100 + unseen, 1000);
  }
  add_lamp(-2.5, 10);
  add_lamp(2.5, 30);
  for (const double x : {-0.2, 0.0, 0.2}) {
    add_lamp(x, 20);
  }
  std::ignore = renderer->take_warnings();
  view.settings.shadows.lamp_maps = 1;  // or four small ones
  EXPECT_GT(light_at({-2.5, 0, 0.75}), 0.98);
  EXPECT_LT(light_at({2.5, 0, 0.75}), 0.02);
  EXPECT_THAT(renderer->take_warnings(),
              testing::ElementsAre(testing::ContainsRegex("^1 of .* cast no shadows.*lamp_maps")));
  frame();
  EXPECT_THAT(renderer->take_warnings(), testing::IsEmpty());
  view.settings.shadows.lamp_maps = 2;
  EXPECT_LT(light_at({-2.5, 0, 0.75}), 0.02);
}

TEST_F(Shadows, LightsPastTheBudgetGetSmallerMapsAndKeepTheirShadows) {
  scene.remove(sun);
  std::ignore = renderer->take_warnings();
  std::vector<DVec3> places;
  for (int count = 0; count < 16; ++count) {
    const int row = count / 4;
    const DVec3 place = places.emplace_back((count % 4 * 2) - 3, 0, (row * 2) - 3);
    scene.add({.position = place + DVec3{0, 0.5, 0}})
        .set_light(PointLight{.intensity = 1, .range = 1, .casts_shadows = true});
    add_roof(place + DVec3{0, 0.25, 0}, 0).set_scale(Vec3{0.4F});
    const ImageOf<float> light = light_share();  // the view's maps are kept, shrunk and moved as lights come
    for (const DVec3& lit : places) {
      ASSERT_LT(at(light, lit + DVec3{0.3, 0, 0}), 0.1) << count;
      ASSERT_GT(at(light, lit + DVec3{0.55, 0, 0}), 0.9) << count;
    }
  }
  EXPECT_EQ(counted_frame().draws.shadow, std::vector<std::uint64_t>(std::size_t{16} * 6, 0));
  EXPECT_THAT(renderer->take_warnings(), testing::IsEmpty());
}

TEST_F(Shadows, ACatcherShowsOnlyTheLightThatIsBlocked) {
  floor.set_material(scene.add_material({.base_color = black, .shadow_catcher = true}));
  add_roof({-1, 0, 0}, 2);
  view.settings.background = Color::transparent();
  Image picture = capture().color;
  EXPECT_EQ(at(picture, {-1, 0, 0}), (Rgba8{0, 0, 0, 255}));
  EXPECT_EQ(at(picture, {-3, 0, 0}).a, 0);

  // With as much ambient light as sun, half is blocked.
  scene.set_ambient(Color::grey(3 * matte_under_one_lux({1, 0, 1})));
  picture = capture().color;
  EXPECT_NEAR(at(picture, {-1, 0, 0}).a, 128, 4);
}

TEST_F(Shadows, ASceneWithoutThemHasNoMapsOrPasses) {
  sun.set_light(DirectionalLight{});
  const FrameStats stats = counted_frame();
  EXPECT_TRUE(stats.draws.shadow.empty());
  EXPECT_EQ(std::ranges::count(stats.passes, "shadows", &PassTime::name), 0);
}

TEST_F(Shadows, OpaqueMaterialsShareOneDrawWhateverTheirTextures) {
  for (int index = 0; index < 4; ++index) {
    add_box(scene.add_material({.base_color_map = {scene.add_texture(Image::filled({1, 1}))}}), {index, 1, 0});
  }
  EXPECT_EQ(counted_frame().draws.shadow, std::vector<std::uint64_t>{1});
}

TEST_F(Shadows, BadSettingsAreNamed) {
  view.settings.shadows.cascades = 5;
  try {
    frame();
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_NE(std::string{error.what()}.find("shadows.cascades"), std::string::npos);
  }
}

TEST_F(Shadows, TheyReachATownThatIsSeenFromFarAbove) {
  floor.set_scale({4000, 1, 4000});
  add_roof({0, 0, 0}, 60).set_scale(Vec3{60});
  camera = Camera::perspective({.eye = {0, 500, 0}, .up = {0, 0, -1}, .fov = degrees(40)});
  EXPECT_LT(light_at({0, 0, 0}), 0.02);
  EXPECT_GT(light_at({-80, 0, 0}), 0.98);
  camera.position.y += 0.01;
  EXPECT_EQ(shadow_draws(), 0);
}

TEST_F(Shadows, CameraMoveRedrawsOnlyMapsWhoseCastersFollowIt) {
  const auto draws_after_a_step = [&] {
    frame();
    camera.position.x += 0.01;
    camera.look_at({}, {0, 0, -1});
    return shadow_draws();
  };
  const Node roof = add_roof({0, 0, 0}, 2);
  roof.set_draw_distance(50);
  EXPECT_EQ(draws_after_a_step(), 0);
  roof.set_billboard(true);
  EXPECT_GT(draws_after_a_step(), 0);

  sun.set_position({-3, 3, 0});
  sun.set_light(SpotLight{.direction = {0, -1, 0}, .outer_angle = degrees(20), .casts_shadows = true});
  EXPECT_EQ(draws_after_a_step(), 0);
  roof.set_position({-3, 1, 0});
  EXPECT_GT(draws_after_a_step(), 0);
}

TEST_F(Shadows, ATallBoxBehindTheCameraChangesNoShadow) {
  floor.set_scale({2000, 1, 2000});
  add_roof({0, 0, 0}, 20).set_scale(Vec3{20});
  camera = Camera::perspective({.eye = {0, 120, 0}, .up = {0, 0, -1}});
  const ImageOf<float> before = light_share();
  EXPECT_LT(at(before), 0.02);
  add_box(matte, {0, 150, 300}, {10, 300, 10});
  EXPECT_EQ(light_share(), before);
}

TEST_F(Shadows, TheyReachTheHorizonAndStaySharpAtTheEye) {
  view.settings.shadows.map_size = 1024;
  size = {256, 256};
  look_along_the_floor();
  const Node near_roof = add_roof({0, 0, 3}, 0.2);
  near_roof.set_scale(Vec3{0.2F});
  const ImageOf<float> before = light_share();
  add_box(matte, {0, -100, 0}, {40'000, 1, 40'000});
  const ImageOf<float> after = light_share();
  EXPECT_LT(at(after, {0, 0, 3}), 0.02);
  for (std::size_t index = after.pixels.size() / 2; index < after.pixels.size(); ++index) {
    ASSERT_NEAR(after.pixels[index], before.pixels[index], 0.03) << index % 256 << " " << index / 256;
  }

  // Walls that face the camera, each half in the shadow of a slab high above.
  sun.set_light(DirectionalLight{.toward_light = {0, 1, 1}, .casts_shadows = true});
  for (const float distance : {50.0F, 95.0F, 300.0F, 2000.0F, 15'000.0F}) {
    const Node wall = add_square(matte, {0, 0, -distance}, distance / 2);
    const Node slab = add_square(matte, {distance / 4, distance, 0}, distance / 2);
    const ImageOf<float> light = light_share();
    EXPECT_LT(at(light, {distance / 8, distance / 10, -distance}), 0.02) << distance;
    EXPECT_GT(at(light, {-distance / 8, distance / 10, -distance}), 0.98) << distance;
    scene.remove(std::array{wall, slab});
  }
}

TEST_F(Shadows, TheirAreaNeverJumpsAsTheCameraRises) {
  view.settings.shadows.map_size = 1024;
  floor.set_scale({20'000, 1, 20'000});
  const Node roof = add_roof({0, 0, 0}, 1);
  for (int step = 0; step < 40; ++step) {
    const double height = 10 * std::pow(1.15, step);
    camera = Camera::perspective({.eye = {0, height, 0}, .up = {0, 0, -1}, .fov = degrees(90)});
    roof.set_position({height * 2, height * 2, 0});
    roof.set_scale(Vec3{static_cast<float>(height / 2)});
    const std::vector<float> shares = light_share().pixels;
    EXPECT_NEAR((128 * 128) - std::accumulate(shares.begin(), shares.end(), 0.0), 32 * 32, 50) << height;
  }
}

TEST_F(Shadows, AnOrthographicViewsAreSharpHoweverDeepItReaches) {
  floor.set_scale({4000, 1, 4000});
  const Node ground =
      scene.add({.mesh = floor.mesh(), .material = matte, .position = {0, -1, 0}, .scale = floor.scale()});
  add_roof({-1, 0, 0}, 2);
  camera = Camera::orthographic({.eye = {0, 3000, 3000}, .height = 8, .far_plane = 1e5});
  EXPECT_LT(light_at({-1.35, 0, 0}), 0.02);
  EXPECT_GT(light_at({-1.7, 0, 0}), 0.98);
  scene.remove(floor);
  ground.set_casts_shadows(false);
  EXPECT_LT(light_at({-2, -1, 0}), 0.02);
}

}  // namespace
}  // namespace myriad::test
