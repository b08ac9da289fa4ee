// Users' own passes.
#include <gmock/gmock.h>

#include "render/post/post_chain.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string shading(const std::string& expression) {
  return "fn shade(pixel: Pixel) -> vec4f {\n  return " + expression + ";\n}";
}

class UserPass : public RenderTest {
 protected:
  UserPass() { add_square(unlit(red)); }

  std::vector<EffectPass>& passes = view.settings.effects.passes;
  const EffectPass turn{.name = "turn", .wgsl = shading("load(color, pixel.at).brga")};
};

TEST_F(UserPass, ColourGoesThroughThePassesInTheirOrder) {
  passes = {turn, {.wgsl = shading("load(color, pixel.at) * vec4f(1.0, 0.5, 0.25, 1.0)")}, turn};
  EXPECT_TRUE(shows(at(frame()), {0, 0, 0.5F}));
  EXPECT_TRUE(shows(at(capture().color), {0, 0, 0.5F}));
  EXPECT_THAT(renderer->take_warnings(), IsEmpty());
}

TEST_F(UserPass, GetsItsParametersAndThePicturesSize) {
  size = {40, 20};
  passes = {{.wgsl = shading("vec4f(effect.parameters[7].y, effect.picture_size.x / 100.0, pixel.uv.y, 1.0)")}};
  for (const float value : {0.25F, 0.75F}) {
    passes[0].parameters[7].y = value;
    EXPECT_TRUE(shows(frame().pixels.front(), {value, 0.4F, 0.025F}));
  }
}

TEST_F(UserPass, DepthIsInMetresAlongTheAxis) {
  passes = {{.wgsl = shading("vec4f(vec3f(min(depth_at(pixel.at) / 20.0, 1.0)), 1.0)"), .reads = {"depth"}}};
  for (const bool msaa : {false, true}) {
    view.settings.msaa = msaa;
    for (const Lens& lens : {Lens{OrthographicLens{.height = 4}}, Lens{PerspectiveLens{}}}) {
      camera.lens = lens;
      const Image picture = frame();
      EXPECT_TRUE(shows(at(picture), Color::grey(0.5F)));
      EXPECT_TRUE(shows(picture.pixels.front(), white));
    }
  }
}

TEST_F(UserPass, DepthAndTimeAreTheScenesInMetresAndSeconds) {
  Scene small{{.metres_per_unit = 0.01}};
  small.add({.mesh = small.add_mesh(square_data()), .material = small.add_material({})});
  small.advance(0.75);
  passes = {{.wgsl = shading("vec4f(depth_at(pixel.at), effect.time, 0.0, 1.0)"), .reads = {"depth"}}};
  EXPECT_TRUE(shows(at(renderer->capture(small, camera, size, {.view = view.settings}).color), {0.1F, 0.75F, 0}));
}

TEST_F(UserPass, ClockKeepsItsPrecisionAfterAMonth) {
  scene.advance((30 * 86400) + 0.01);
  passes = {{.wgsl = shading("vec4f(time_phase(10.0), time_since(2592000.0, 0.0), 0.0, 1.0)")}};
  EXPECT_TRUE(shows(at(frame()), {0.1F, 0.01F, 0}));
}

TEST_F(UserPass, KernelFeedsALaterPassThroughASmallerImage) {
  size = {33, 31};
  passes = {{.wgsl = shading("load(count, pixel.at / 4) / vec4f(100.0, 100.0, 100.0, 1.0)"), .reads = {"count"}},
            {.wgsl = "@compute @workgroup_size(2, 4) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                     "  store(vec2i(id.xy), vec4f(vec2f(id.xy), effect.size.x, 1.0));\n}",
             .kind = PassKind::compute,
             .reads = {},
             .writes = "count",
             .shrink = 4,
             .workgroup = {2, 4}}};
  EXPECT_TRUE(shows(frame().pixels.back(), {0.08F, 0.07F, 0.09F}));
}

TEST_F(UserPass, ImagesBetweenPassesDoNotBand) {
  passes = {{.wgsl = shading("vec4f(pixel.uv.xxx / 1000.0, 1.0)")},
            {.wgsl = shading("vec4f(load(color, pixel.at).rgb * 1000.0, 1.0)")}};
  const Image picture = frame();
  for (std::uint32_t x = 0; x < size.width; ++x) {
    EXPECT_TRUE(shows(picture.pixels[x], Color::grey((static_cast<float>(x) + 0.5F) / 32)));
  }
}

TEST_F(UserPass, MayUseNamesThatAreOursToo) {
  passes = {{.wgsl = "/*\n#if NEVER\n*/ fn luminance() -> f32 { return 0.5; }\nfn vertex() {}\n" +
                     shading("vec4f(vec3f(luminance()), 1.0)")}};
  EXPECT_TRUE(shows(at(frame()), Color::grey(0.5F)));
}

TEST_F(UserPass, MistakeIsReportedOnceWithItsLineAndTheRestGoOn) {
  passes = {turn,
            {.name = "needy", .wgsl = shading("load(mask, pixel.at)"), .reads = {"mask"}},
            {.name = "typo", .wgsl = shading("vec4f(brightness)"), .reads = {}, .writes = "mask"}};
  EXPECT_TRUE(shows(at(frame()), green));
  EXPECT_THAT(renderer->take_warnings(),
              ElementsAre(AllOf(HasSubstr("\"typo\""), HasSubstr("line 2"), HasSubstr("brightness"))));
  EXPECT_TRUE(shows(at(frame()), green));
  EXPECT_THAT(renderer->take_warnings(), IsEmpty());

  passes[2].wgsl = shading("vec4f(1.0)");
  EXPECT_TRUE(shows(at(frame()), white));
}

TEST_F(UserPass, PassThatCannotRunLeavesThePictureAlone) {
  const Image plain = frame();
  for (const EffectPass& pass : std::vector<EffectPass>{
           {.name = "empty"},
           {.name = "no main", .wgsl = shading("vec4f(1.0)"), .kind = PassKind::compute},
           {.name = "no result", .wgsl = "fn shade(pixel: Pixel) {}"},
           {.name = "own binding", .wgsl = "@group(1) @binding(0) var<uniform> mine: vec4f;\n" + shading("mine")},
           {.name = "too wide", .wgsl = "@compute @workgroup_size(99, 99) fn main() {}", .kind = PassKind::compute}}) {
    passes = {pass};
    EXPECT_TRUE(same(frame(), plain));
    EXPECT_THAT(renderer->take_warnings(), ElementsAre(HasSubstr(pass.name)));
  }
}

TEST_F(UserPass, OnlyThoseThatRunAreTimedAndTheirNamesOutliveThem) {
  passes = {{.name = "a name too long to be stored in its string", .wgsl = turn.wgsl},
            {.name = "unused", .wgsl = "not even compiled", .writes = "spare"}};
  view.settings.statistics = true;
  const RenderTexture texture{renderer->device(), size};
  renderer->render(scene, camera, view, texture);
  const std::string name = passes[0].name;
  passes.clear();
  renderer->device().wait();
  const std::vector<PassTime> times = view.stats().value().passes;
  EXPECT_EQ(std::ranges::count(times, name, &PassTime::name), 1);
  EXPECT_EQ(std::ranges::count(times, "unused", &PassTime::name), 0);
  EXPECT_THAT(renderer->take_warnings(), IsEmpty());
}

TEST_F(UserPass, LongChainHoldsNoMoreTargetsThanAShortOne) {
  passes.assign(3, turn);
  const std::uint64_t bytes = counted_frame().memory.targets;
  passes.assign(31, turn);
  EXPECT_EQ(counted_frame().memory.targets, bytes);
  EXPECT_TRUE(shows(at(frame()), green));
}

TEST_F(UserPass, WrongDeclarationIsRefusedByName) {
  const auto refuses = [&](const std::vector<EffectPass>& wrong, const char* message) {
    passes = wrong;
    EXPECT_THAT([&] { frame(); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
  };
  refuses({{.name = "tint", .reads = {"colour"}}}, R"(pass "tint" reads "colour")");
  refuses({{.reads = {"a"}}, {.writes = "a"}}, R"(cycle: "passes[0]" needs "passes[1]")");
  refuses({{.writes = "a"}, {.writes = "a"}}, "another pass writes it too");
  refuses({{.writes = "my image"}}, "letters, digits");
  refuses({{.shrink = 2}}, "only a new image can shrink");
  refuses({{.workgroup = {0, 8}}}, "workgroup");
}

TEST(PostPrograms, EditsAreForgottenWhileAPassInUseIsKept) {
  render::PipelineCache cache{gpu::Context::of(shared_device())};
  render::PostPrograms programs{cache};
  Effects effects{.passes = {{.wgsl = shading("vec4f(1.0)")}, {}}};
  gpu::RenderPipeline first;
  for (int edit = 0; edit < 300; ++edit) {
    effects.passes[1].wgsl = shading("load(color, pixel.at) * " + std::to_string(edit));
    const std::vector<render::PostPass> passes = render::user_passes(effects, {1, 1});
    const gpu::RenderPipeline steady = programs.get(passes[0], false)->drawing;
    first = first ? first : steady;
    ASSERT_EQ(steady.get(), first.get());
    ASSERT_NE(programs.get(passes[1], false), nullptr);
    programs.end_frame();
  }
  EXPECT_LT(programs.users_held(), 150);
}

TEST(PostPrograms, EveryBuiltInCompilesWithinDefaultLimits) {
  render::PipelineCache cache{gpu::Context::of(shared_device(Gpu::portable))};
  render::PostChain chain{cache};
  for (const Effects& effects : std::vector<Effects>{{.hdr = true},
                                                     {.ambient_occlusion = AmbientOcclusion{}, .bloom = Bloom{}},
                                                     {.grade = ColorGrade{.tint = 1}, .outline = Outline{}},
                                                     {.taa = true, .fxaa = true}}) {
    for (const std::uint32_t samples : {1, 4}) {
      EXPECT_NO_THROW(chain.build_pipelines({.effects = effects}, gpu::Format::rgba8_srgb, samples));
    }
  }
}

}  // namespace
}  // namespace myriad::test
