// Frustum and occlusion culling.
#include "render/render_fixture.hpp"
#include "render/visibility/occlusion_policy.hpp"

namespace myriad::test {
namespace {

using render::OcclusionPolicy;

class Visibility : public RenderTest {
 protected:
  Visibility() {
    use_perspective();
    size = {64, 64};
  }

  /// Faces the camera, and covers the picture from one corner to the other, in pixels.
  Node add_panel(Material material, DVec2 low, DVec2 high, double depth) {
    const DVec3 first = camera.unproject({low, depth}, size);
    const DVec3 second = camera.unproject({high, depth}, size);
    return scene.add({.mesh = square,
                      .material = material,
                      .position = (first + second) * 0.5,
                      .scale = {second.x - first.x, first.y - second.y, 1}});
  }
  Node add_wall(Material material) { return add_square(material, {0, 0, -5}, 30); }
  /// A red box that any wall hides.
  Node add_witness(DVec3 position = {0, 0, -10}) { return add_box(unlit(red), position); }
  FrameStats settle() {
    counted_frame();
    counted_frame();
    return counted_frame();
  }
  bool next_frame_occludes() { return std::ranges::count(counted_frame().passes, "pyramid", &PassTime::name) > 0; }
};

TEST_F(Visibility, LongThinBoxThatTouchesAFrustumCornerIsDrawn) {
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blended}) {
    for (const DVec2 corner : {DVec2{1, 1}, DVec2{-1, 1}, DVec2{1, -1}, DVec2{-1, -1}}) {
      // Its centre and all its corners are outside.
      const Node rod = add_box(unlit(red, mode), {corner * DVec2{29.6, -10.4}, -10}, {100, 0.3F, 0.3F});
      rod.rotate_z(degrees(-45) * static_cast<float>(corner.x * corner.y));
      const Image picture = frame();
      EXPECT_GT(count_of(picture, red), 0U);
      EXPECT_TRUE(is_plain(picture));
      scene.remove(rod);
    }
  }
}

TEST_F(Visibility, BoxThatContainsTheCameraIsDrawn) {
  add_box(scene.add_material({.base_color = red, .unlit = true, .cull = CullMode::none}), {1, 1, 3}, Vec3{10});
  for (int count = 0; count < 3; ++count) {
    EXPECT_EQ(count_of(frame(), red), 64U * 64);
  }
}

TEST_F(Visibility, BoxThatCrossesTheNearPlaneIsDrawnBeforeAWall) {
  add_wall(unlit(blue));
  settle();
  add_box(unlit(red), {1, 0, 20}, {1, 1, 60});
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture, {0.5, 0, -1}), red));
  EXPECT_TRUE(is_plain(picture));
}

TEST_F(Visibility, EachPlaneOfTheFrustumCulls) {
  camera.lens = PerspectiveLens{.fov = degrees(90), .near_plane = 2, .far_plane = 20};
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blended}) {
    for (const DVec3 position : {DVec3{11.3, 0, -10}, DVec3{-11.3, 0, -10}, DVec3{0, 11.3, -10}, DVec3{0, -11.3, -10},
                                 DVec3{0, 0, -1.4}, DVec3{0, 0, -20.6}}) {
      add_box(unlit(red, mode), position);
    }
  }
  EXPECT_EQ(counted_frame().frustum_culled, 12U);
}

TEST_F(Visibility, LineJustOutsideThePictureCoversTheSamplesThatItDoesUnculled) {
  view.settings.msaa = true;
  const Vec3 start{camera.unproject({-0.1, 10, 5}, size)};
  scene.add({.mesh = scene.add_mesh({.topology = Topology::lines, .positions = {start, start - Vec3{0, 5, 0}}})});
  EXPECT_TRUE(frame_is_plain());
  EXPECT_EQ(counted_frame().drawn, 1U);
}

TEST_F(Visibility, CustomBoundsAndNeverCulledDecideInPlaceOfTheMesh) {
  const Node seen = add_witness();
  const Node behind = add_box(matte, {0, 0, 10});
  seen.set_custom_bounds(Bounds{{100, 0, 0}, {101, 1, 1}});
  EXPECT_EQ(count_of(frame(), red), 0U);
  seen.set_never_culled(true);
  EXPECT_GT(count_of(frame(), red), 0U);

  add_wall(unlit(blue));
  behind.set_custom_bounds(Bounds{{0, 0, -12}, {1, 1, 1}});
  EXPECT_EQ(settle().drawn, 3U);
}

TEST_F(Visibility, ObjectsSeenThroughAOnePixelSlitAreDrawn) {
  size = {257, 129};
  const Material stone = unlit(blue);
  const Material paint = unlit(red);
  for (const bool msaa : {false, true}) {
    view.settings.msaa = msaa;
    for (const auto& [axis, line] : {std::pair{0, 0}, {0, 101}, {0, 128}, {0, 256}, {1, 0}, {1, 63}, {1, 128}}) {
      SCOPED_TRACE(testing::Message{} << "axis " << axis << ", line " << line << ", MSAA " << msaa);
      const auto point = [&](double across, double along) {
        return axis == 0 ? DVec2{across, along} : DVec2{along, across};
      };
      std::vector<Node> nodes{add_panel(stone, DVec2{-400}, point(line, 400), 5),
                              add_panel(stone, point(line + 1, -400), DVec2{400}, 5)};
      restart_view();
      frame();
      // New objects are drawn only if they pass the test. Each size is tested on another level of the pyramid.
      for (const double reach : {2.0, 9.0, 20.0, 45.0, 90.0, 300.0}) {
        const DVec2 centre = point(line + 0.5, 60);
        nodes.push_back(add_panel(paint, centre - reach, centre + reach, 10 + reach));
      }
      const Node hidden = add_panel(paint, DVec2{30}, DVec2{40}, 10);
      counted_frame();
      for (const Node node : std::span{nodes}.subspan(2)) {
        EXPECT_EQ(outcome(node), Outcome::drawn);
      }
      EXPECT_EQ(outcome(hidden), Outcome::occluded);
      scene.remove(hidden);
      EXPECT_EQ(count_of(frame(), red), axis == 0 ? size.height : size.width);
      scene.remove(nodes);
    }
  }
}

TEST_F(Visibility, SlitThatOnlyOneSampleSeesThroughHidesNothing) {
  size = {64, 64};
  view.settings.msaa = true;
  const Material stone = unlit(blue);
  add_panel(stone, DVec2{-400}, {20.05, 400}, 5);
  add_panel(stone, {20.2, -400}, DVec2{400}, 5);
  frame();
  const Node behind = add_panel(unlit(red), DVec2{17}, DVec2{24}, 10);
  const Node hidden = add_panel(unlit(red), DVec2{40}, DVec2{47}, 10);
  counted_frame();
  EXPECT_EQ(outcome(behind), Outcome::drawn);
  EXPECT_EQ(outcome(hidden), Outcome::occluded);
  EXPECT_GT(frame().at(20, 20).r, 100);
}

TEST_F(Visibility, ObjectSeenInOneSampleOfFourIsDrawn) {
  view.settings.msaa = true;
  for (const double start : {30.0, 30.25, 30.5, 30.75}) {
    restart_view();
    std::vector<Node> nodes{add_panel(unlit(black), DVec2{-9}, {start, 99}, 5),
                            add_panel(unlit(black), {start + 0.25, -9}, DVec2{99}, 5)};
    frame();
    nodes.push_back(add_panel(unlit(red), {start, 20}, {start + 0.25, 24}, 10));
    EXPECT_TRUE(shows(frame().at(30, 22), {0.25F, 0, 0})) << "from " << start;
    scene.remove(nodes);
  }
}

TEST_F(Visibility, FirstFrameAfterACameraCutIsComplete) {
  add_wall(unlit(blue));
  const Node hidden = add_witness();
  add_box(unlit(green), {3, 0, 4});
  EXPECT_EQ(settle().occluded, 1U);
  camera = Camera::perspective({.eye = {0, 0, -15}, .target = hidden.position()});
  const Image picture = frame();
  EXPECT_TRUE(shows(at(picture, hidden.position()), red));
  EXPECT_TRUE(shows(at(picture, {3, 0, 4}), green));
}

TEST_F(Visibility, WhatIsLargeHidesTheRestInAFirstFrameAndAfterACut) {
  add_wall(unlit(blue));
  size = {256, 256};
  const Node speck = add_witness({0, 0, -90});  // two pixels wide
  const Camera ahead = camera;
  for (const bool cut : {false, true}) {
    restart_view();
    if (cut) {
      camera = Camera::perspective({.eye = {0, 0, 0}, .target = {0, 0, 1}});
      settle();
      camera = ahead;
    }
    counted_frame();
    EXPECT_EQ(outcome(speck), Outcome::occluded) << cut;
  }
}

TEST_F(Visibility, FirstFrameAfterAnOccluderGoesIsComplete) {
  const Node hidden = add_witness();
  const std::vector<std::function<void(Node)>> edits{[&](Node wall) { scene.remove(wall); },
                                                     [&](Node wall) { scene.remove(wall.material()); },
                                                     [](Node wall) { wall.set_visible(false); },
                                                     [](Node wall) { wall.translate({100, 0, 0}); },
                                                     [](Node wall) { wall.set_opacity(0); },
                                                     [](Node wall) { wall.set_material_override({.cull = CullMode::front}); }};
  for (std::size_t index = 0; index < edits.size(); ++index) {
    restart_view();
    const Node wall = add_wall(unlit(blue));
    settle();
    ASSERT_EQ(outcome(hidden), Outcome::occluded);
    edits[index](wall);
    EXPECT_TRUE(shows(at(frame(), hidden.position()), red)) << "edit " << index;
  }
}

TEST_F(Visibility, MaskedSurfaceHidesOnlyWhatItCovers) {
  const Texture half_clear = scene.add_texture({2, 1, {{0, 0, 255, 0}, {0, 0, 255, 255}}});
  add_wall(scene.add_material({.unlit = true, .alpha_mode = AlphaMode::masked, .base_color_map = {half_clear}}));
  frame();
  const Node seen = add_witness({-5, 0, -10});
  const Node hidden = add_witness({5, 0, -10});
  EXPECT_TRUE(shows(at(frame(), seen.position()), red));
  settle();
  EXPECT_EQ(outcome(seen), Outcome::drawn);
  EXPECT_EQ(outcome(hidden), Outcome::occluded);
}

TEST_F(Visibility, BlendedSurfacesHideNothing) {
  add_wall(unlit({0, 0, 1, 0.5F}, AlphaMode::blended));
  add_square(unlit(green, AlphaMode::additive), {0, 0, -4}, 30);
  add_square(unlit(black), {0, 0, -6}, 30).set_opacity(0.5F);
  frame();
  const Node seen = add_witness();
  EXPECT_TRUE(shows(at(frame(), seen.position()), {0.25F, 1, 0.5F}));
  EXPECT_EQ(settle().occluded, 0U);
}

TEST_F(Visibility, OcclusionWorksWithAParallelCameraAndOnAPortableDevice) {
  use(Gpu::portable);
  camera.lens = OrthographicLens{.height = 20};
  add_wall(unlit(blue));
  const Node hidden = add_witness();
  const Node seen = add_witness({3, 3, -5.4});
  settle();
  EXPECT_EQ(outcome(hidden), Outcome::occluded);
  EXPECT_EQ(outcome(seen), Outcome::drawn);
}

TEST_F(Visibility, OcclusionRestsWhileItHidesLittleAndComesBack) {
  add_wall(unlit(blue));
  for (int count = 1; count <= 10; ++count) {
    EXPECT_TRUE(next_frame_occludes()) << "frame " << count;
  }
  for (int count = 11; count <= 50; ++count) {
    EXPECT_FALSE(next_frame_occludes()) << "frame " << count;
  }
  const Material paint = unlit(red);
  for (int index = 0; index < 1000; ++index) {
    add_box(paint, {(index % 10) - 5, index / 10 % 10, -20 - (index / 100)});
  }
  settle();
  settle();
  for (int count = 0; count < 40; ++count) {
    ASSERT_EQ(counted_frame().occluded, 1000U) << "frame " << count;
  }
}

TEST_F(Visibility, HandMadeOccluderHidesWhatIsWhollyBehindItAndIsNotDrawn) {
  const Node hidden = add_witness();
  const Node peeking = add_witness({4, 0, -10});
  const Node promise = scene.add({.position = {0, 0, -5}});
  promise.set_occluder(Bounds{{-2, -2, -0.1}, {2, 2, 0.1}});
  for (const float mirror : {1.0F, -1.0F}) {
    promise.set_scale({mirror, 1, 1});
    for (int count = 0; count < 12; ++count) {
      ASSERT_TRUE(shows(at(frame(), hidden.position()), black));
    }
  }
  EXPECT_TRUE(shows(at(frame(), {3.7, 0, -10}), red));
  EXPECT_TRUE(same(capture().color, frame()));
  counted_frame();
  EXPECT_EQ(outcome(hidden), Outcome::occluded);
  EXPECT_EQ(outcome(peeking), Outcome::drawn);

  promise.set_visible(false);
  EXPECT_TRUE(shows(at(frame(), hidden.position()), red));
}

TEST_F(Visibility, HandMadeOccluderHidesNeitherItsOwnObjectNorAnythingFromInside) {
  add_box(unlit(green), {0, 0, -3}).set_occluder(Bounds{DVec3{-0.5}, DVec3{0.5}});
  scene.add().set_occluder(Bounds{DVec3{-1}, DVec3{1}});
  add_witness({6, 0, -10});
  EXPECT_TRUE(frame_is_plain());
  EXPECT_EQ(settle().drawn, 2U);
}

TEST_F(Visibility, CullingSwitchedOffAndOnLeavesNothingHidden) {
  const Node wall = add_wall(unlit(blue));
  const Node hidden = add_witness();
  add_witness({0, 0, 10});
  EXPECT_EQ(settle().drawn, 1U);
  view.settings.culling = false;
  EXPECT_EQ(counted_frame().drawn, 3U);
  view.settings.culling = true;
  EXPECT_EQ(settle().drawn, 1U);
  view.settings.occlusion = false;
  EXPECT_EQ(counted_frame().drawn, 2U);
  view.settings.occlusion = true;
  wall.set_visible(false);
  EXPECT_TRUE(shows(at(frame(), hidden.position()), red));
}

TEST_F(Visibility, CullingVolumeReplacesTheFrustum) {
  camera.position = {1000, 0, 0};
  view.settings.culling_volume = Frustum::from_box({{1001, -5, -20}, {1010, 5, 0}});
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blended}) {
    const Node inside = add_box(unlit(green, mode), {1003, 0, -10});
    const Node outside = add_box(unlit(red, mode), {997, 0, -10});
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture, inside.position()), green));
    EXPECT_EQ(count_of(picture, red), 0U);
    scene.remove(std::array{inside, outside});
  }
}

TEST_F(Visibility, FrozenCullingKeepsItsObjectsWhileTheCameraMovesOn) {
  add_box(unlit(blue), {0, 0, -3}, {3, 3, 1});
  const Node hidden = add_witness();
  add_witness({0, 0, 6});
  add_box(unlit(red, AlphaMode::blended), {0, 4, 6});
  const Node glass = add_box(unlit(green, AlphaMode::blended), {0, 7, -10});
  frame();
  frame();
  view.settings.freeze_culling = true;
  frame();

  camera = Camera::perspective({.eye = {15, 0, -2}, .target = {0, 0, -2}, .fov = degrees(90)});
  for (int count = 0; count < 2; ++count) {
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture, {0, 0, -3}), blue));
    EXPECT_TRUE(shows(at(picture, glass.position()), green));
    EXPECT_EQ(count_of(picture, red), 0U);
  }
  view.settings.freeze_culling = false;
  const Image thawed = frame();
  EXPECT_TRUE(shows(at(thawed, hidden.position()), red));
  EXPECT_TRUE(is_plain(thawed));
}

/// A policy whose counts come back at once.
class Policy : public testing::Test {
 protected:
  /// Returns how many of the frames occlude.
  int run(int frames, std::uint64_t candidates, std::uint64_t hidden) {
    int occluding = 0;
    for (int count = 0; count < frames; ++count) {
      const OcclusionPolicy::Decision decision = policy.decide(++frame);
      occluding += decision.occludes ? 1 : 0;
      if (decision.wants_counts) {
        policy.observe({decision.occludes, candidates, decision.occludes ? hidden : 0, std::uint64_t{1920} * 1080});
      }
    }
    return occluding;
  }

  OcclusionPolicy policy;
  std::uint64_t frame = 0;
};

TEST_F(Policy, SmallSceneRestsAfterTenFramesAndIsNeverTried) {
  EXPECT_EQ(run(10, 1000, 900), 10);
  EXPECT_EQ(run(500, 1000, 900), 0);
}

TEST_F(Policy, NeverRestsWhileItHidesMuch) { EXPECT_EQ(run(500, 9'000'000, 8'000'000), 500); }

TEST_F(Policy, OnePoorCountDoesNotRestIt) {
  run(20, 9'000'000, 8'000'000);
  EXPECT_EQ(run(4, 9'000'000, 0) + run(20, 9'000'000, 8'000'000), 24);
}

TEST_F(Policy, LargeOpenSceneIsTriedNowAndThenUntilItPays) {
  run(10, 9'000'000, 0);
  EXPECT_EQ(run(320, 9'000'000, 0), 10);
  run(32, 9'000'000, 8'000'000);
  EXPECT_EQ(run(100, 9'000'000, 8'000'000), 100);
}

TEST_F(Policy, GrowingSceneIsTriedAtOnce) {
  run(12, 1'000'000, 0);
  run(4, 3'000'000, 2'000'000);
  EXPECT_EQ(run(100, 3'000'000, 2'000'000), 100);
}

TEST_F(Policy, StaysOnWhenNoCountsComeBack) {
  for (frame = 1; frame < 100; ++frame) {
    EXPECT_TRUE(policy.decide(frame).occludes);
  }
}

}  // namespace
}  // namespace myriad::test
