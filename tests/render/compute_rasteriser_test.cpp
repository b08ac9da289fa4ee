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
  size = {201, 151};  // so that samples lie on the middle lines
  const Material inside = scene.add_material({.unlit = true, .cull = CullMode::none});
  Dice dice{3};
  for (const std::uint32_t segments : {4U, 24U, 80U, 200U}) {
    const Mesh ball = scene.add_mesh(shapes::sphere({.radius = 5, .segments = segments, .rings = segments / 2}));
    const Node room = scene.add({.mesh = ball, .material = inside});
    for (int trial = 0; trial < 12; ++trial) {
      view.settings.msaa = trial % 2 == 1;
      camera = Camera::perspective(
          {.eye = dice.point(1.5), .target = dice.point(100), .fov = degrees(120), .near_plane = 0.01});
      if (trial < 2) {
        camera = Camera::perspective({.eye = {0, 0, 0}, .target = {0, 0, -1}, .fov = degrees(120), .near_plane = 0.01});
      }
      ASSERT_EQ(count_of(frame(), white), 201U * 151) << segments << " segments, trial " << trial;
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

TEST_F(ComputeRasteriser, ObjectsBetweenSamplesAreSkippedAndNoSampleChanges) {
  size = {121, 80};
  const Mesh ball = scene.add_mesh(shapes::sphere({.segments = 16, .rings = 11}));
  Dice dice{8};
  for (int index = 0; index < 4000; ++index) {
    scene.add({.mesh = index % 2 == 0 ? ball : box,
               .material = matte,
               .position = dice.point(20),
               .rotation = dice.rotation(),
               .scale = 0.02F + glm::abs(Vec3{dice.point(0.3)})});
  }
  scene.set_ambient(white);
  view.settings.occlusion = false;
  renderer->prepare(scene, view.settings);
  for (int trial = 0; trial < 12; ++trial) {
    view.settings.rasteriser = trial < 6 ? Rasteriser::compute : Rasteriser::hardware;
    camera = trial % 6 < 4
                 ? Camera::perspective({.eye = DVec3{0, 0, 35} + dice.point(8), .fov = degrees(90)})
                 : Camera::orthographic({.eye = dice.point(30) + DVec3{0, 0, 80}, .height = 60, .far_plane = 200});
    view.settings.msaa = trial % 2 == 1;
    view.settings.culling = false;
    const Image all = frame();
    const std::uint64_t triangles = counted_frame().triangles;
    view.settings.culling = true;
    EXPECT_LT(count_of(all, black), all.pixels.size() - 50) << trial;
    EXPECT_TRUE(same(frame(), all)) << trial;
    EXPECT_TRUE(counted_frame().triangles < triangles * 3 / 4 || view.settings.msaa || !has_kernels()) << trial;
  }
}

TEST_F(ComputeRasteriser, ShadesAUsersSurfaceUnlessThatNeedsFragments) {
  MeshData data = square_data();
  data.custom0 = {{0, 0, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}};
  square = scene.add_mesh(std::move(data));
  for (const std::string alpha :
       {"in.uv0.y", "in.uv0.y + dpdx(in.time)", "in.uv0.y * sample_map(COLOR_MAP0, in.uv0).a"}) {
    MaterialDesc desc{.unlit = true, .alpha_mode = AlphaMode::masked};
    desc.shader = scene.add_shader({.wgsl = "fn surface(in: SurfaceInput, given: Surface) -> Surface { var out = given;"
                                            "  out.base_color = vec4f(in.custom0.x, in.position.y + 0.5, 1.0, " +
                                            alpha + "); return out; }"});
    const Node node = add_square(scene.add_material(desc), DVec3{0}, 4);
    EXPECT_EQ(counted_frame().computed_triangles, alpha == "in.uv0.y" && has_kernels() ? 2 : 0) << alpha;
    const Image picture = frame();
    const Image plain = plain_picture();
    EXPECT_EQ(count_of(picture, black), 32U * 16);
    for (std::size_t index = 0; index < plain.pixels.size(); ++index) {
      ASSERT_LE(steps_between(picture.pixels[index], plain.pixels[index]), 1) << alpha;
    }
    scene.remove(node);
  }
}

TEST_F(ComputeRasteriser, DrawsDeformedPartsWithinTheDefaultLimits) {
  use(Gpu::portable);
  MeshData data = square_data();
  data.morph_targets = {{.positions = std::vector<Vec3>(data.positions.size(), {1, 0, 0})}};
  scene.add({.mesh = scene.add_mesh(std::move(data)), .material = unlit(red)}).set_morph_weights({1});
  EXPECT_EQ(counted_frame().computed_triangles, has_kernels() ? 2 : 0);
  EXPECT_TRUE(shows(at(frame(), {1, 0, 0}), red));
}

TEST_F(ComputeRasteriser, StatisticsAndADebugViewSayWhatItDrew) {
  add_square(matte, {-1, 1, 0});
  add_square(unlit(red, AlphaMode::blended), {1, 1, 0});
  scene.add({.mesh = scene.add_mesh(shapes::sphere({1, 256, 132})), .material = matte, .position = {0, -1, 0}});
  view.settings.level_error = 1e-3F;
  renderer->prepare(scene, view.settings);
  const FrameStats stats = counted_frame();
  EXPECT_EQ(stats.computed_triangles, has_kernels() ? stats.triangles - 2 : 0);
  EXPECT_GT(stats.pieces, 4U);
  EXPECT_LE(stats.pieces, 16U);
  view.settings.debug = DebugView::rasteriser;
  const Image picture = frame();
  const Color by_hardware{1, 0.4F, 0.05F};
  EXPECT_TRUE(shows(at(picture, {-1, 1, 0}), has_kernels() ? Color{0.1F, 0.8F, 0.2F} : by_hardware));
  EXPECT_TRUE(shows(at(picture, {1, 1, 0}), by_hardware));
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
