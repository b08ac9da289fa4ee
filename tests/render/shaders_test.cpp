// Materials with WGSL of their own.
#include <gmock/gmock.h>

#include "render/alike.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr Color magenta{1, 0, 1};

/// A `surface` with this body, which changes `out`.
std::string surface_with(const std::string& body) {
  return "fn surface(in: SurfaceInput, given: Surface) -> Surface {\n  var out = given;\n" + body +
         "\n  return out;\n}\n";
}

std::string displace_by(const std::string& offset) {
  return "fn displace(in: VertexInput) -> Displaced {\n  return Displaced(" + offset + ", in.normal);\n}\n";
}

class Shaders : public RenderTest {
 protected:
  Shaders() { std::ignore = renderer->take_warnings(); }
  void TearDown() override {
    EXPECT_THAT(renderer->take_warnings(), IsEmpty());
    RenderTest::TearDown();
  }

  Material shaded_by(std::string wgsl, MaterialDesc desc = {.unlit = true}, float reach = 0) {
    desc.shader = scene.add_shader({"mine", std::move(wgsl), reach});
    return scene.add_material(desc);
  }
  /// White, and moved by its first parameter.
  Material moved_by(Vec3 offset, float reach) {
    return shaded_by(displace_by("in.parameters[0].xyz"), {.unlit = true, .parameters = {Vec4{offset, 0}}}, reach);
  }
  /// The picture of a plain white square there.
  Image square_at(DVec3 position) {
    const Node node = add_square(unlit(white), position);
    const Image picture = frame();
    scene.remove(node);
    return picture;
  }
};

TEST_F(Shaders, DisplacementFollowsEachObjectsStrength) {
  const std::array expected{square_at({0, 0, 0}), square_at({0.5, 0, 0}), square_at({1, 0, 0})};
  const Node node = add_square(moved_by({1, 0, 0}, 1));
  for (std::size_t halves = 0; halves < expected.size(); ++halves) {
    node.set_displacement(static_cast<float>(halves) / 2);
    EXPECT_TRUE(same(frame(), expected.at(halves))) << halves;
  }
}

TEST_F(Shaders, BoundsGrowByTheStatedDistanceAndLongerMovesAreCutToIt) {
  const Image expected = square_at({1, 0, 0});
  const Node node = add_square(moved_by({-50, 0, 0}, 5), {6, 0, 0});
  EXPECT_TRUE(same(frame(), expected));
  node.set_opacity(0.9999F);  // which the CPU culls
  EXPECT_TRUE(alike(frame(), expected));
  node.set_position({7.6, 0, 0});
  EXPECT_EQ(counted_frame().frustum_culled, 1U);
}

TEST_F(Shaders, ClockKeepsItsPrecisionForYears) {
  const std::string shown = "vec4f(time_phase(2.45), time_phase(-0.1), time_since(in.parameters[0].x, 0.25), 1.0)";
  const Material material = shaded_by(surface_with("out.base_color = " + shown + ";"));
  add_square(material);
  for (const double days : {0, 30, 3650}) {
    scene.advance((days * 86400) + 0.25 - scene.time());
    material.edit([&](MaterialDesc& desc) { desc.parameters[0].x = static_cast<float>(days * 86400); });
    for (int count = 1; count <= 20; ++count) {
      scene.advance(1.0 / 60);
      const auto phase = [&](float rate) { return static_cast<float>(glm::fract(scene.time() * rate)); };
      EXPECT_TRUE(shows(at(frame()), {phase(2.45F), phase(-0.1F), static_cast<float>(count) / 60}))
          << days << " " << count;
    }
  }
}

TEST_F(Shaders, VertexAnimatedSurfaceHidesOnlyWhatItReallyCovers) {
  add_square(shaded_by(displace_by("vec3f(in.time - 0.5, 0.0, 0.0)"), {.unlit = true}, 1), DVec3{0}, 2);
  const std::array behind{add_square(unlit(red), {-1, 0, -9}, 0.5F), add_square(unlit(red), {1, 0, -9}, 0.5F)};
  for (std::size_t second = 0; second < 2; ++second) {
    EXPECT_EQ(count_of(frame(), red), 16U);
    counted_frame();
    counted_frame();
    EXPECT_EQ(outcome(behind.at(second)), Outcome::occluded);
    EXPECT_EQ(outcome(behind.at(1 - second)), Outcome::drawn);
    scene.advance(1);
  }
}

TEST_F(Shaders, ShadowFollowsTheDisplacementTheClockAndTheShadersMask) {
  add_square(matte, DVec3{0}, 4);
  scene.add().set_light(DirectionalLight{.toward_light = {0, 1, 1}, .casts_shadows = true});
  view.settings.shadows = {.distance = 20, .map_size = 512};
  const Material material = shaded_by(
      displace_by("vec3f(in.time - 1.0, 0.0, 0.0)") + surface_with("out.base_color.a = 1.0 - in.parameters[0].x;"),
      {.alpha_mode = AlphaMode::masked}, 1);
  add_square(material, {0, 1, 2});
  const auto is_dark = [&](double x) { return at(frame(), {x, -1, 0}).r < 10; };
  EXPECT_TRUE(is_dark(-1));
  EXPECT_FALSE(is_dark(1));
  scene.advance(2);
  EXPECT_TRUE(is_dark(1));
  EXPECT_FALSE(is_dark(-1));
  material.edit([](MaterialDesc& desc) { desc.parameters[0].x = 1; });
  EXPECT_FALSE(is_dark(1));
}

TEST_F(Shaders, DisplaceReadsMapsAndGivesTheNormalOrLeavesIt) {
  const Material material = shaded_by(
      "fn displace(in: VertexInput) -> Displaced {\n"
      "  return Displaced(in.normal * sample_map_level(DATA_MAP1, in.uv0, 0.0).g, in.parameters[0].xyz);\n}",
      {.custom_data_map1 = {scene.add_texture(Image::filled({1, 1}, {0, 102, 0, 0}))}}, 1);
  add_square(material);
  const Capture seen = capture({.depth = true, .normals = true});
  EXPECT_NEAR(at(seen.depth), 9.6, 1e-4);
  EXPECT_NEAR(at(seen.normals).z, 1, 1e-3);
  material.edit([](MaterialDesc& desc) { desc.parameters[0] = {3, 0, 4, 0}; });
  EXPECT_NEAR(at(capture({.normals = true}).normals).x, 0.6, 1e-3);
}

TEST_F(Shaders, SurfaceSeesItsInputs) {
  MeshData data = square_data();
  data.custom0.assign(4, {0.1F, 0.2F, 0.3F, 0});
  data.custom1.assign(4, {0, 0.6F, 0.5F, 0.4F});
  const Texture texture = scene.add_texture(Image::filled({1, 1}, {51, 102, 153, 255}));
  const Material material = shaded_by(surface_with(""), {.base_color = {0.3F, 0.2F, 0.1F},
                                                         .unlit = true,
                                                         .parameters = {Vec4{}, {}, {}, {0.7F, 0.8F, 0.9F, 0}},
                                                         .custom_color_map1 = {texture},
                                                         .custom_data_map0 = {texture}});
  scene.add({.mesh = scene.add_mesh(data), .material = material, .position = {1, 0, 0.5}, .label = 5});
  scene.advance(0.25);
  // The pixel's centre is 1/16 right of and below the square's.
  for (const auto& [value, color] :
       {std::pair<std::string, Color>{"given.base_color.rgb", {0.3F, 0.2F, 0.1F}},
        {"in.parameters[3].rgb", {0.7F, 0.8F, 0.9F}},
        {"in.custom0.xyz + in.custom1.wzy", {0.5F, 0.7F, 0.9F}},
        {"sample_map(COLOR_MAP1, in.uv0).rgb", Color::srgb(0x336699)},
        {"sample_map(DATA_MAP0, in.uv0).rgb", {0.2F, 0.4F, 0.6F}},
        {"sample_map(COLOR_MAP0, in.uv0).rgb", white},
        {"vec3f(in.uv0, in.time)", {0.5625F, 0.5625F, 0.25F}},
        {"abs(in.world_position) / 2.0", {0.53125F, 0.03125F, 0.25F}},
        {"vec3f(in.position.x, in.toward_eye.z, f32(in.label) / 10.0)", {0.0625F, 1, 0.5F}}}) {
    material.desc().shader.set({.wgsl = surface_with("out.base_color = vec4f(" + value + ", 1.0);")});
    EXPECT_TRUE(shows(at(frame(), {1.01, -0.01, 0}), color)) << value;
  }
}

TEST_F(Shaders, SurfaceIsLitAndMaskedLikeAnyOther) {
  add_sun({0, 0, 1}, 2);
  add_square(shaded_by(surface_with("out = Surface(vec4f(1.0, 1.0, 1.0, in.uv0.x), 0.0, 1.0, vec3f(0.0, 0.2, 0.0), "
                                    "vec3f(3.0, 0.0, 4.0), 1.0);"),
                       {.base_color = red, .metallic = 1, .alpha_mode = AlphaMode::masked}),
             DVec3{0}, 2);
  const Image picture = frame();
  const float light = 2 * matte_under_one_lux({0, 0, 1}, {0.6F, 0, 0.8F});
  EXPECT_TRUE(shows(at(picture, {0.5, 0, 0}), {light, light + 0.2F, light}));
  EXPECT_EQ(count_of(picture, black), 1024U - 128);
  EXPECT_EQ(at(capture({.ids = true}).ids, {-0.5, 0, 0}), 0U);
}

TEST_F(Shaders, MaterialsThatDifferInParametersShareOneDraw) {
  const Shader shader = scene.add_shader({.wgsl = surface_with("out.base_color = in.parameters[0];")});
  for (const int index : {0, 1, 2}) {
    Vec4 color{0, 0, 0, 1};
    color[index] = 1;
    add_square(scene.add_material({.unlit = true, .shader = shader, .parameters = {color}}), {index - 1, 0, 0});
  }
  view.settings.occlusion = false;
  EXPECT_EQ(counted_frame().draws.opaque, 1U);
  for (const Color color : {red, green, blue}) {
    EXPECT_EQ(count_of(frame(), color), 64U);
  }
}

TEST_F(Shaders, UsersNamesMayBeOursOrThoseOfBuiltInFunctions) {
  add_square(
      shaded_by("const PI = 0.5;\nstruct Material { unit: f32, frame: f32 }\nvar<private> frame: Material;\n"
                "fn unit(vertex: f32) -> f32 { return vertex * PI; }\nfn vertex() -> f32 { return 0.5; }\n"
                "fn shade() -> f32 { return 1.0; }\nfn saturate(x: f32) -> f32 { return x; }\n" +
                    surface_with("frame = Material(unit(vertex()), saturate(shade()));\n"
                                 "out.emissive = vec3f(frame.unit, frame.frame, PI);"),
                {}));
  EXPECT_TRUE(shows(at(frame()), {0.25F, 1, 0.5F}));
}

TEST_F(Shaders, MistakeIsAWarningWithItsLineAndMagentaUntilItIsFixed) {
  const std::string good = surface_with("out.base_color = vec4f(0.0, 1.0, 0.0, 1.0);");
  const Material material = shaded_by(good);
  add_square(material);
  add_square(unlit(red), {1, 1, 0});
  int count = 0;
  for (const auto& [wgsl, start] : {
           std::pair<std::string, std::string>{surface_with("let x = 1.0 +;"), "line 3: "},
           {surface_with("\nout.metallic = vec3f(1.0);"), "line 4: "},
           {surface_with("out.metallic = missing;"), "line 3: "},
           {surface_with("out.metallic = PI;"), "line 3: "},  // ours, but not in every pass
           {surface_with("let a = 1.0;\nlet b = a ^ a;\nlet c = 1u ^ 2u;"), "line 4: "},
           {surface_with("let a = 1.0;\nout.metallic = dot(in.uv0, in.position);\nlet c = 1u;"), "line 4: "},
           {surface_with("let a = in.id;\nout.metallic = a;\nlet c = 1u;"), "line 4: "},
           {surface_with("out.shine = 1.0;"), "line 3: "},
           {"\xef\xbb\xbf// é\r\n\r\nfn displace(in: VertexInput) -> Displaced {\r\n  return 1.0;\r\n}\r\n",
            "line 4: "},
           {"\nfn surface(in: SurfaceInput) -> vec4f {\n  return vec4f(1.0);\n}\n", "line 2: "},
           {"fn surface(in: SurfaceInput, given: Surface) -> Surface {\n  return given;\n\n", "line 2: "},
           {good + "const LAST = 1.0", "line 6: the text ends too early"},
           {"fn helper() {\n" + good, "line 2: "},
           {displace_by("sample_map(DATA_MAP0, in.uv0).xyz"), ""},
           {"@group(3) @binding(0) var<uniform> own: f32;\n" + surface_with("out.base_color.a = own;"), ""},
           {"fn helper() {}", "it defines neither"},
           {"/* " + good, "it defines neither"},
       }) {
    const std::string name = "wrong " + std::to_string(++count);
    const std::string subject = "shader \"" + name + "\": ";
    material.desc().shader.set({name, wgsl, 1});
    const Image picture = frame();
    EXPECT_THAT(renderer->take_warnings(), ElementsAre(AllOf(StartsWith(subject + start), Not(HasSubstr("_of_user")))));
    EXPECT_EQ(count_of(picture, magenta), 64U) << wgsl;
    EXPECT_EQ(count_of(picture, red), 64U) << wgsl;
  }
  material.desc().shader.set({.wgsl = good});
  EXPECT_EQ(count_of(frame(), green), 64U);
  scene.remove(material.desc().shader);
  EXPECT_EQ(count_of(frame(), white), 64U);
}

TEST_F(Shaders, TextureThatWasDrawnIntoIsReadAsDataLater) {
  const Texture texture = scene.add_texture(Image::filled(size, encoded(red)));
  view.settings.background = green;
  renderer->render(scene, camera, view, texture);
  view.settings.background = white;
  add_square(shaded_by(surface_with("out.base_color = sample_map(DATA_MAP0, in.uv0);"),
                       {.unlit = true, .custom_data_map0 = {texture}}));
  EXPECT_EQ(count_of(frame(), green), 64U);
}

TEST_F(Shaders, MistakeMadeAgainWarnsAgain) {
  const std::string wrong = surface_with("out.shine = 1.0;");
  const Material material = shaded_by(wrong);
  add_square(material);
  for (int round = 0; round < 2; ++round) {
    material.desc().shader.set({.wgsl = wrong});
    std::ignore = frame();
    EXPECT_THAT(renderer->take_warnings(), ElementsAre(HasSubstr("line 3")));
  }
}

TEST_F(Shaders, ByteOrderMarkCarriageReturnsAndDirectivesAreAccepted) {
  add_square(
      shaded_by("\xef\xbb\xbf"
                "diagnostic(off, derivative_uniformity);\r\n// fn displace()\r\n" +
                surface_with("out.base_color.r = 0.0; // no red\r\nout.base_color.b = 0.0;\r") + "// the end"));
  EXPECT_EQ(count_of(frame(), green), 64U);
}

TEST_F(Shaders, DisplaceWithNoStatedDistanceIsAWarning) {
  const Image expected = square_at(DVec3{0});
  add_square(moved_by({1, 0, 0}, 0));
  EXPECT_TRUE(same(frame(), expected));
  EXPECT_THAT(renderer->take_warnings(), ElementsAre(HasSubstr("max_displacement is 0")));
}

}  // namespace
}  // namespace myriad::test
