#include <glm/ext/matrix_clip_space.hpp>
#include <random>

#include "render/lamps/lamp_clusters.hpp"
#include "render/mirror/light_table.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_{seed} {}
  float between(float low, float high) { return std::lerp(low, high, static_cast<float>(engine_() >> 8U) * 0x1p-24F); }
  Vec3 within(float extent) { return {between(-extent, extent), between(-extent, extent), between(-extent, extent)}; }

 private:
  std::mt19937 engine_;
};

/// One of each kind, for a scene that is `unit` times as large as one of some tens of units.
std::vector<Lens> lenses(double unit) {
  DMat4 skewed = glm::frustumRH_NO(-0.02 * unit, 0.1 * unit, -0.08 * unit, 0.03 * unit, 0.1 * unit, 500 * unit);
  skewed[1][0] = 0.3;
  DMat4 oblique = glm::orthoRH_ZO(-12 * unit, 9 * unit, -7 * unit, 10 * unit, -30 * unit, 60 * unit);
  oblique[2][0] = 0.02 / unit;
  return {PerspectiveLens{.fov = degrees(60), .near_plane = 0.1 * unit},
          PerspectiveLens{.fov = degrees(140), .near_plane = 2 * unit, .far_plane = 15 * unit},
          OrthographicLens{.height = 25 * unit, .near_plane = -10 * unit, .far_plane = 1000 * unit},
          PinholeLens{.focal_length = {300, 200}, .principal_point = {20, 230}, .size = {320, 240}, .near_plane = unit},
          MatrixLens{skewed, ClipDepth::minus_one_to_one},
          MatrixLens{oblique, ClipDepth::zero_to_one}};
}

/// Reads the lists as the forward shader does, at points of its own choosing.
class LampLists : public testing::Test {
 protected:
  struct Probe {
    Vec4 pixel{0};
    Vec4 position{0};
  };
  struct Tally {
    double reaching = 0;  ///< Lamps for each probe.
    double listed = 0;
    int missed = 0;
    int out_of_order = 0;
  };
  static constexpr std::uint32_t first_row = 3;
  static constexpr std::uint32_t probe_count = 512;

  void scatter(std::uint32_t count, float extent, float range, float spot_angle = 0) {
    lamps.resize(first_row);
    for (std::uint32_t index = 0; index < count; ++index) {
      render::GpuLamp lamp{.position_high = dice.within(extent), .inverse_range_squared = 1 / (range * range)};
      if (spot_angle > 0) {
        lamp.toward_light = glm::normalize(dice.within(1));
        lamp.cone_scale = 10;
        lamp.cone_offset = -10 * std::cos(spot_angle);
      }
      lamps.push_back(lamp);
    }
  }

  static bool reaches(const render::GpuLamp& lamp, Vec3 position) {
    const Vec3 offset = lamp.position_high - position;
    return glm::dot(offset, offset) * lamp.inverse_range_squared < 1 &&
           (glm::dot(glm::normalize(offset), lamp.toward_light) * lamp.cone_scale) + lamp.cone_offset > 0;
  }

  Tally tally(Size picture, float nearest, float farthest) {
    std::vector<Probe> probes(probe_count);
    for (Probe& probe : probes) {
      const Vec2 pixel{dice.between(0.5F, static_cast<float>(picture.width) - 0.5F),
                       dice.between(0.5F, static_cast<float>(picture.height) - 0.5F)};
      probe = {{pixel, 0, 0}, {camera.unproject({pixel, dice.between(nearest, farthest)}, picture), 1}};
    }
    const gpu::Readback found = look_up(probes, picture);
    const std::span<const std::uint32_t> words = found->as<std::uint32_t>();
    Tally sum;
    for (std::size_t index = 0; index < probes.size(); ++index) {
      const auto list = words.subspan((index * (lamps.size() + 1)) + 1, words[index * (lamps.size() + 1)]);
      sum.listed += static_cast<double>(list.size()) / probe_count;
      sum.out_of_order += std::ranges::adjacent_find(list, std::greater_equal{}) != list.end() ? 1 : 0;
      for (std::uint32_t row = first_row; row < lamps.size(); ++row) {
        if (reaches(lamps[row], Vec3{probes[index].position})) {
          sum.reaching += 1.0 / probe_count;
          sum.missed += std::ranges::binary_search(list, row) ? 0 : 1;
        }
      }
    }
    return sum;
  }

  /// For each probe, a count and then that many rows, in as many words as there are lamps and one more.
  gpu::Readback look_up(std::span<const Probe> probes, Size picture) {
    using gpu::Slot;
    static const render::Layout layout{{Slot::uniform}, {Slot::read},   {Slot::write},  {Slot::unused}, {Slot::unused},
                                       {Slot::unused},  {Slot::unused}, {Slot::unused}, {Slot::unused}, {Slot::read}};
    const std::string wgsl = gpu::assemble_shader(render::shader_files(), "lamp_clusters.wgsl", {}) + R"(
      @group(0) @binding(1) var<storage> probes: array<mat2x4f>;
      @group(0) @binding(2) var<storage, read_write> found: array<u32>;
      @compute @workgroup_size(64) fn probe(@builtin(global_invocation_id) id: vec3u) {
        let start = id.x * (arrayLength(&found) / arrayLength(&probes));
        let places = lamps_near(probes[id.x][0].xy, probes[id.x][1].xyz);
        found[start] = places.y - places.x;
        for (var place = places.x; place < places.y; place++) {
          found[start + 1u + place - places.x] = lamp_at(place);
        }
      })";
    const auto buffer = [&](std::size_t bytes) { return context.create_buffer(bytes, gpu::use::storage, "a test"); };
    const gpu::Buffer rows = buffer(lamps.size() * sizeof(render::GpuLamp));
    const gpu::Buffer asked = buffer(probes.size_bytes());
    const gpu::Buffer found = buffer(probes.size() * (lamps.size() + 1) * sizeof(std::uint32_t));
    const render::Viewpoint viewpoint =
        render::make_viewpoint(camera, {}, picture, {0, 0, picture.width, picture.height});

    gpu::Commands commands{context, staging};
    render::ViewTable views;
    views.upload({&viewpoint.uniforms, 1}, commands);
    commands.write(rows, 0, std::span<const render::GpuLamp>{lamps});
    commands.write(asked, 0, probes);
    clusters.build(viewpoint, views, picture, rows, {first_row, static_cast<std::uint32_t>(lamps.size()) - first_row},
                   commands);
    {
      gpu::CachedBindGroup group;
      gpu::ComputePass pass = commands.compute({});
      pass.bind(0, cache.group(group, layout, {views.row(), asked, found, {}, {}, {}, {}, {}, {}, clusters.buffer()}));
      const gpu::Shader shader = gpu::create_shader(context, "probe", wgsl);
      pass.dispatch(gpu::create_compute_pipeline(context, shader, "probe", {cache.layout(layout)}), probe_count / 64);
    }
    gpu::Readback readback = commands.read(found, found.size);
    commands.when_done([] {});
    commands.submit();
    shared_device(Gpu::portable).wait();
    return readback;
  }

  gpu::Context& context = gpu::Context::of(shared_device(Gpu::portable));
  gpu::Staging staging{context};
  render::PipelineCache cache{context};
  render::LampClusters clusters{cache};
  std::vector<render::GpuLamp> lamps;
  Camera camera = Camera::perspective({.eye = {0, 0, 0}, .target = {1, 0.3, -2}, .fov = degrees(60)});
  Dice dice{1};
};

TEST_F(LampLists, HoldEveryLampThatReachesInRisingOrderForAnyLensAndScale) {
  for (const float unit : {1e-4F, 1.F, 1e5F}) {
    for (const Lens& lens : lenses(unit)) {
      for (const float spot_angle : {0.F, dice.between(0.3F, degrees(90))}) {
        SCOPED_TRACE(testing::Message{} << "unit " << unit << ", lens " << lens.index() << ", spot " << spot_angle);
        camera.lens = lens;
        scatter(300, 15 * unit, 5 * unit, spot_angle);
        const Tally sum = tally({333, 190}, 2 * unit, 15 * unit);
        EXPECT_GT(sum.reaching, 0.01);
        EXPECT_LT(sum.listed, 20);
        EXPECT_EQ(sum.missed, 0);
        EXPECT_EQ(sum.out_of_order, 0);
      }
    }
  }
}

TEST_F(LampLists, AreLittleLongerThanTheLampsThatReach) {
  scatter(10'000, 70, 6);
  const Tally points = tally({1920, 1080}, 1, 50);
  EXPECT_EQ(points.missed, 0);
  EXPECT_LT(points.listed, 1.7 * points.reaching);

  scatter(10'000, 70, 12, degrees(30));
  const Tally spots = tally({1920, 1080}, 1, 50);
  EXPECT_EQ(spots.missed, 0);
  EXPECT_LT(spots.listed, 2.2 * spots.reaching);
}

TEST_F(LampLists, ThatDoNotFitHoldAllLampsUntilTheNextFrameMakesRoom) {
  scatter(1000, 15, 12);
  const Tally first = tally({64, 64}, 1, 15);
  const Tally second = tally({64, 64}, 1, 15);
  EXPECT_EQ(first.missed + first.out_of_order + second.missed + second.out_of_order, 0);
  EXPECT_GT(first.listed, 600);
  EXPECT_LT(second.listed, 1.5 * second.reaching);
}

TEST_F(LampLists, AreEmptyOnceTheLampsAreGoneOrOutOfView) {
  scatter(40, 5, 8);
  EXPECT_GT(tally({64, 64}, 1, 5).listed, 1);
  for (render::GpuLamp& lamp : lamps) {
    lamp.position_high.z += 100;
  }
  EXPECT_EQ(tally({64, 64}, 1, 5).listed, 0);
  scatter(40, 5, 8);
  EXPECT_GT(tally({1, 1}, 1, 5).listed, 1);
  scatter(0, 5, 8);
  EXPECT_EQ(tally({64, 64}, 1, 5).listed, 0);
}

class Lamps : public RenderTest {
 protected:
  Lamps() {
    size = {150, 90};
    camera = Camera::perspective({.eye = {1, 2, 12}});
  }

  void add_boxes() {
    for (int index = 0; index < 60; ++index) {
      add_box(matte, dice.within(10), glm::abs(dice.within(5)) + 0.2F);
    }
  }

  void add_lamps(int count, float longest_range) {
    for (int index = 0; index < count; ++index) {
      const Vec3 tint = glm::abs(dice.within(1));
      const Color color{tint.x, tint.y, tint.z};
      const float range = longest_range * dice.between(0.1F, 1);
      const Node lamp = lamps.emplace_back(scene.add({.position = dice.within(12)}));
      if (index % 2 == 0) {
        lamp.set_light(PointLight{.color = color, .intensity = 2, .range = range});
      } else {
        lamp.set_light(SpotLight{.direction = dice.within(1),
                                 .color = color,
                                 .range = range,
                                 .outer_angle = dice.between(0.05F, degrees(90))});
      }
    }
  }

  void expect_lit_and_plain() {
    const Image picture = frame();
    EXPECT_LT(count_of(picture, black), picture.pixels.size() * 19 / 20);
    EXPECT_TRUE(is_plain(picture));
  }

  Dice dice{2};
  std::vector<Node> lamps;
};

TEST_F(Lamps, LightAsThePlainPathDoesThroughEveryLens) {
  add_boxes();
  add_lamps(200, 8);
  for (const Gpu kind : {Gpu::native, Gpu::portable}) {
    use(kind);
    for (const Lens& lens : lenses(1)) {
      SCOPED_TRACE(lens.index());
      restart_view();
      camera.lens = lens;
      expect_lit_and_plain();
    }
  }
}

TEST_F(Lamps, LightAsThePlainPathDoesInAViewportWithMsaa) {
  add_boxes();
  add_lamps(200, 8);
  view.settings.viewport = Rect{37, 21, 101, 63};
  view.settings.msaa = true;
  expect_lit_and_plain();
}

TEST_F(Lamps, LightAsThePlainPathDoesAsTheyMoveAndGoAmongLampsWithNoRange) {
  add_boxes();
  add_lamps(150, 8);
  add_sun({0, 1, 0}, 0.1F);
  add_sun({1, 0, 0}, 0.1F);
  scene.add({.position = {0, 0, 14}}).set_light(PointLight{.intensity = 3});
  while (!lamps.empty()) {
    expect_lit_and_plain();
    for (int gone = 0; gone < 50; ++gone) {
      scene.remove(lamps.back());
      lamps.pop_back();
    }
    for (const Node lamp : lamps) {
      lamp.set_position(dice.within(12));
    }
  }
  expect_lit_and_plain();
}

TEST_F(Lamps, LightAsThePlainPathDoesWhenTheirListsOverflow) {
  Renderer fresh{shared_device()};
  renderer = &fresh;
  size = {48, 32};
  view.settings.exposure = 0.1F;
  add_boxes();
  add_lamps(1500, 25);
  expect_lit_and_plain();
  expect_lit_and_plain();
}

TEST_F(Lamps, OneAmongThousandsLightsByTheInverseSquareFarFromTheOrigin) {
  const DVec3 far_away{6.4e6, 0, 0};
  camera = Camera::orthographic({.eye = far_away + DVec3{0, 0, 10}, .target = far_away, .height = 4});
  size = {33, 33};
  add_square(matte, far_away, 4);
  for (int index = 0; index < 3000; ++index) {
    scene.add({.position = far_away + DVec3{dice.within(2)} + DVec3{0, 0, 6}}).set_light(PointLight{.range = 3});
  }
  scene.add({.position = far_away + DVec3{0, 0, 2}}).set_light(PointLight{.intensity = 8, .range = 4});
  const float lux = 8.F / 4 * (1 - (1.F / 16));
  const float expected = lux * matte_under_one_lux({0, 0, 1});
  EXPECT_TRUE(shows(at(frame(), far_away), {expected, expected, expected}));
}

using UnlimitedLights = RenderTest;

TEST_F(UnlimitedLights, AreClusteredAndEndOnlyWhereTheyCannotBeSeen) {
  add_square(matte, DVec3{0}, 4);
  for (int count = 0; count < 8; ++count) {
    scene.add({.position = {1e5 * (count + 1), 0, 0}}).set_light(PointLight{});
  }
  EXPECT_EQ(std::ranges::count(counted_frame().passes, "lamps", &PassTime::name), 1);
  const Node light = scene.add();
  light.set_light(PointLight{.intensity = 10});
  for (const float exposure : {1.0F, 300.0F}) {
    view.settings.exposure = exposure;
    for (const float distance : {10.0F, 40.0F, 100.0F, 140.0F, 200.0F, 1000.0F, 3000.0F}) {
      light.set_position({0, 0, distance});
      const float expected = exposure * 10 / (distance * distance) * matte_under_one_lux({0, 0, 1});
      EXPECT_TRUE(shows(at(frame()), Color::grey(std::min(expected, 1.0F)))) << exposure << " " << distance;
    }
  }
}

}  // namespace
}  // namespace myriad::test
