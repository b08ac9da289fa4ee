// The compute rasteriser against the plain path. tests/CMakeLists.txt also runs other suites on it.
#include "render/random_scene.hpp"
#include "render/raster/crowding.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

/// OpenGL draws the same scenes with the hardware.
bool has_kernels() { return shared_device().adapter().backend != Backend::opengl; }

bool ran(const FrameStats& stats, std::string_view name) {
  return std::ranges::any_of(stats.passes, [&](const auto& pass) { return pass.name == name; });
}

class ComputeRasteriser : public RenderTest {
 protected:
  ComputeRasteriser() { view.settings.rasteriser = Rasteriser::compute; }
};

struct Agreement {
  std::size_t covered = 0;
  std::size_t differing = 0;
  std::size_t all = 0;

  void add(float depth, float plain_depth, bool same_object) {
    const bool near = depth == plain_depth || std::abs(depth - plain_depth) <= 1e-5F * plain_depth;
    covered += plain_depth > 0 && std::isfinite(plain_depth) ? 1 : 0;
    differing += near && same_object ? 0 : 1;
    ++all;
  }
};

TEST_F(ComputeRasteriser, CapturesOfRandomScenesHaveThePlainPathsObjectsAndDepths) {
  size = {320, 200};
  for (const auto& [gpu, seed] : {std::pair{Gpu::native, 11U}, {Gpu::native, 12U}, {Gpu::portable, 13U}}) {
    use(gpu);
    RandomScene world{seed, 1500};
    Agreement agreement;
    for (int step = 0; step < 6; ++step) {
      for (int count = 0; count < 20; ++count) {
        world.edit();
      }
      world.move_camera(size);
      CaptureOptions options{.view = view.settings, .color = false, .depth = true, .ids = true};
      const Capture computed = renderer->capture(world.scene, world.camera, size, options);
      options.view.plain = true;
      const Capture plain = renderer->capture(world.scene, world.camera, size, options);
      for (std::size_t index = 0; index < plain.ids.pixels.size(); ++index) {
        agreement.add(computed.depth.pixels[index], plain.depth.pixels[index],
                      computed.ids.pixels[index] == plain.ids.pixels[index]);
      }
    }
    EXPECT_GT(agreement.covered, agreement.all / 10) << seed;
    EXPECT_LE(agreement.differing, agreement.all / 1000) << seed;
  }
}

TEST_F(ComputeRasteriser, OcclusionCullingChangesNoSampleThroughEditsAndCuts) {
  size = {97, 61};
  view.settings.level_hysteresis = 0;
  for (const std::uint32_t samples : {1U, reads_multisampled() ? 4U : 1U}) {
    const OwnTarget target{renderer->device(), {.size = size, .depth = gpu::Format::depth32, .samples = samples}};
    RandomScene world{20 + samples, 1500};
    View occluded{view.settings};
    occluded.settings.statistics = true;
    View unoccluded{view.settings};
    unoccluded.settings.occlusion = false;
    const auto depths_in = [&](View& own) {
      renderer->render(world.scene, world.camera, own, target.target());
      renderer->device().wait();
      return read_texels(renderer->device(), target.depth);
    };
    std::uint64_t hidden = 0;
    for (int step = 0; step < 12; ++step) {
      for (int count = 0; count < 20; ++count) {
        world.edit();
      }
      world.move_camera(size);
      ASSERT_TRUE(depths_in(occluded) == depths_in(unoccluded)) << samples << " samples, step " << step;
      hidden += occluded.stats().value().occluded;
    }
    EXPECT_GT(hidden, 100U);
    EXPECT_EQ(ran(occluded.stats().value(), "raster"), has_kernels());
  }
}

TEST_F(ComputeRasteriser, AClosedMeshHasNoPinholeFromInside) {
  size = {200, 150};
  const Material inside = scene.add_material({.unlit = true, .cull = CullMode::none});
  Dice dice{3};
  for (const std::uint32_t segments : {4U, 24U, 200U}) {
    const Mesh ball = scene.add_mesh(shapes::sphere({.radius = 5, .segments = segments, .rings = segments / 2}));
    const Node room = scene.add({.mesh = ball, .material = inside});
    for (int trial = 0; trial < 12; ++trial) {
      view.settings.msaa = trial % 2 == 1;
      camera = Camera::perspective(
          {.eye = dice.point(1.5), .target = dice.point(100), .fov = degrees(120), .near_plane = 0.01});
      ASSERT_EQ(count_of(frame(), white), 200U * 150) << segments << " segments, trial " << trial;
    }
    scene.remove(room);
  }
}

TEST_F(ComputeRasteriser, MoreLongTrianglesThanItsQueueHoldsAreAllDrawn) {
  size = {512, 128};
  camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 128, .far_plane = 100});
  view.settings.occlusion = false;
  // Each strip crosses 16 tiles with two triangles, and the nearest of a row is the last in the queue or the first.
  constexpr int layers = 32;
  const Material material = unlit(white);
  for (int index = 0; index < 128 * layers; ++index) {
    const int row = index % 128;
    const int layer = ((index / 128) + row) % layers;
    scene.add({.mesh = square,
               .material = material,
               .position = {0, row - 63.5, -0.01 * layer},
               .scale = {512, 1, 1},
               .color = layer == 0 ? green : red});
  }
  for (int frames = 0; frames < 3; ++frames) {
    EXPECT_EQ(count_of(frame(), green), 512U * 128) << frames;
  }
}

TEST_F(ComputeRasteriser, MsaaSmoothsTheCutEdgeOfAMask) {
  Image halves = Image::filled({2, 1}, {255, 255, 255, 255});
  halves.at(1, 0).a = 0;
  const Material cut = scene.add_material(
      {.unlit = true, .alpha_mode = AlphaMode::masked, .base_color_map = {scene.add_texture(halves)}});
  add_square(cut, {1.0 / 16, 0, 0}, 40);  // its edge goes through the middle of a column of pixels
  view.settings.msaa = true;
  const Image picture = frame();
  EXPECT_TRUE(shows(picture.at(15, 9), white));
  EXPECT_TRUE(shows(picture.at(17, 9), black));
  if (has_kernels()) {
    EXPECT_TRUE(shows(picture.at(16, 9), Color::grey(0.5F)));
  }
}

TEST_F(ComputeRasteriser, ASoftwareDriverKeepsToItsOwnRasteriserUnlessAsked) {
  add_square(unlit(red));
  EXPECT_EQ(ran(counted_frame(), "raster"), has_kernels());
  view.settings.rasteriser = Rasteriser::hardware;
  EXPECT_FALSE(ran(counted_frame(), "raster"));
  view.settings.rasteriser = Rasteriser::automatic;
  EXPECT_FALSE(ran(counted_frame(), "raster") && renderer->device().adapter().kind == AdapterKind::software);
}

TEST(Crowding, GoesByTheSceneUntilAFrameIsCountedAndThenChangesOnlyPastAMargin) {
  render::Crowding crowding;
  EXPECT_TRUE(crowding.is_crowded(300, 1000));
  EXPECT_FALSE(crowding.is_crowded(200, 1000));
  for (const auto& [drawn, crowded] : {std::pair{200U, false}, {300U, true}, {200U, true}, {100U, false}}) {
    crowding.observe(drawn, 1000);
    EXPECT_EQ(crowding.is_crowded(1'000'000, 1000), crowded) << drawn;
  }
}

}  // namespace
}  // namespace myriad::test
