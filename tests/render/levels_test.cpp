// Detail levels, by hand and automatic.
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

constexpr std::array<float, 3> distances{10, 20, 40};
constexpr std::array level_colors{red, green, blue, white};

/// For opaque objects, whose levels the GPU chooses, and for blended ones, which the CPU does.
class LevelGroups : public RenderTest, public testing::WithParamInterface<AlphaMode> {
 protected:
  LevelGroups() { use_perspective(); }

  LevelGroup add_group(LevelMetric metric, std::span<const float> limits) {
    LevelGroupDesc desc{.metric = metric};
    for (std::size_t level = 0; level <= limits.size(); ++level) {
      desc.levels.push_back({box, unlit(level_colors[level], GetParam()), level < limits.size() ? limits[level] : 0});
    }
    return scene.add_levels(desc);
  }
  Node add_at(double distance) { return scene.add({.levels = group, .position = {0, 0, -distance}, .scale = Vec3{4}}); }
  int level_of(Node node) {
    counted_frame();
    return view.status(node).level;
  }

  /// Walks the camera among objects, whose levels must follow `select_level` of `measure(distance, scale)`.
  template <class Measure>
  void expect_the_public_rule(std::span<const float> limits, const Measure& measure) {
    Dice dice{5};
    std::vector<std::pair<Node, int>> objects(300);
    for (auto& [node, level] : objects) {
      const auto scale = static_cast<float>(dice.between(0.5, 2));
      node =
          scene.add({.levels = group, .position = dice.point(30), .rotation = dice.rotation(), .scale = Vec3{scale}});
      level = -1;
    }
    view.settings.culling = false;
    std::array<int, 4> times_chosen{};
    for (int step = 0; step < 12; ++step) {
      camera.position += dice.point(2);
      view.settings.level_bias = step < 6 ? 1 : 1.3F;
      view.settings.level_hysteresis = step < 9 ? 0.1F : 0.3F;
      counted_frame();
      for (auto& [node, level] : objects) {
        const auto distance = static_cast<float>(glm::distance(node.position(), camera.position));
        level = select_level(view.settings.level_bias * measure(distance, node.scale().x), limits, level,
                             view.settings.level_hysteresis);
        ASSERT_EQ(view.status(node).level, level) << "step " << step << ", distance " << distance;
        ++times_chosen.at(level);
      }
    }
    EXPECT_GT(std::ranges::min(times_chosen), 20);
  }

  LevelGroup group = add_group(LevelMetric::distance, distances);
};

TEST_P(LevelGroups, OwnHysteresisReplacesTheViews) {
  LevelGroupDesc desc = group.desc();
  for (const float band : {0.0F, 0.5F}) {
    desc.hysteresis = band;
    group = scene.add_levels(desc);
    const Node node = add_at(9);
    EXPECT_EQ(level_of(node), 0);
    node.set_position({0, 0, -9.9 * (1 + band)});
    EXPECT_EQ(level_of(node), 0);
    node.set_position({0, 0, -10.1 * (1 + band)});
    EXPECT_EQ(level_of(node), 1);
    scene.remove(node);
  }
  desc.hysteresis = 1;
  EXPECT_THROW(scene.add_levels(desc), Error);
}

TEST_P(LevelGroups, DistanceChoosesByThePublicRule) {
  expect_the_public_rule(distances, [](float distance, float) { return distance; });
}

TEST_P(LevelGroups, SizeOnScreenChoosesByThePublicRule) {
  group = add_group(LevelMetric::screen_size, std::array{0.1F, 0.05F, 0.025F});
  size = {48, 32};
  // At 90 degrees the view is twice as high as it is far, and a unit box's sphere is sqrt(3) across.
  expect_the_public_rule(
      distances, [](float distance, float scale) { return 2 * distance / (std::numbers::sqrt3_v<float> * scale); });
}

TEST_P(LevelGroups, EachLevelDrawsItsOwnMaterialAndTheCoarsestNeverStops) {
  const Node node = add_at(0);
  for (const auto& [distance, color] : {std::pair{5.0, red}, {15, green}, {30, blue}, {50, white}, {1e5, white}}) {
    node.set_position({0, 0, -distance});
    node.set_scale(Vec3{static_cast<float>(distance / 2)});
    EXPECT_TRUE(shows(frame().at(16, 16), color)) << distance;
  }
}

TEST_P(LevelGroups, LevelWithNoMaterialTakesTheObjects) {
  scene.add({.material = unlit(blue, GetParam()),
             .levels = scene.add_levels({{{box, unlit(red), 1}, {square}}}),
             .position = {0, 0, -2}});
  EXPECT_EQ(count_of(frame(), blue), 64U);
}

TEST_P(LevelGroups, CameraThatWobblesOnAThresholdDoesNotFlicker) {
  add_at(9.9);
  const auto color_from = [&](double z) {
    camera.position.z = z;
    return frame().at(16, 16);
  };
  for (const auto& [start, color] : {std::pair{0.0, red}, {1.5, green}, {-1.5, red}}) {
    EXPECT_TRUE(shows(color_from(start), color));
    for (int count = 0; count < 6; ++count) {
      EXPECT_TRUE(shows(color_from(count % 2 == 0 ? 0.8 : -0.8), color));
    }
  }
}

TEST_P(LevelGroups, OthersComingAndGoingDoNotChangeAnObjectsLevel) {
  const Node leaving = add_at(9.5);
  const Node staying = add_at(12);
  EXPECT_EQ(level_of(staying), 1);
  staying.set_position({0, 6, -7.5});  // inside the band
  EXPECT_EQ(level_of(staying), 1);
  scene.remove(leaving);
  EXPECT_EQ(level_of(staying), 1);
  scene.add_copies({}, std::vector<Mat4>(3000, Mat4{1}));
  EXPECT_EQ(level_of(staying), 1);
}

TEST_P(LevelGroups, NewObjectDoesNotInheritTheLevelOfOneWithItsId) {
  const Node earlier = add_at(15);
  EXPECT_EQ(level_of(earlier), 1);
  scene.remove(earlier);
  EXPECT_EQ(level_of(add_at(9.5)), 0);
}

TEST_P(LevelGroups, EachViewKeepsItsOwnLevels) {
  const Node node = add_at(15);
  EXPECT_EQ(level_of(node), 1);
  node.set_position({0, 0, -9.5});
  View other{view.settings};
  for (const int level : {1, 0, 1, 0}) {
    EXPECT_EQ(level_of(node), level);
    std::swap(view, other);
  }
}

TEST_P(LevelGroups, PinSwitchAndLevelPointOverruleTheCamera) {
  const Node node = add_at(30);
  EXPECT_EQ(level_of(node), 2);
  node.set_detail_pinned(true);
  EXPECT_EQ(level_of(node), 0);
  node.set_detail_pinned(false);
  view.settings.level_point = DVec3{15, 0, -30};
  EXPECT_EQ(level_of(node), 1);
  view.settings.levels = false;
  EXPECT_EQ(level_of(node), 0);
}

TEST_P(LevelGroups, FrozenCullingKeepsItsLevels) {
  const Node node = add_at(30);
  view.settings.freeze_culling = true;
  frame();
  camera.position.z = -25;
  EXPECT_EQ(level_of(node), 2);
}

TEST_P(LevelGroups, SmallPartsAreDroppedOnRequestOnly) {
  // Its sphere is 4 sqrt(3) across, and a pixel is 3 wide at its front: 2.31 pixels.
  const Node node = add_at(50);
  for (const auto& [pixels, expected] :
       {std::pair{0.0F, Outcome::drawn}, {2.2F, Outcome::drawn}, {2.4F, Outcome::too_small}}) {
    view.settings.min_pixels = pixels;
    counted_frame();
    EXPECT_EQ(outcome(node), expected) << pixels;
  }
}

INSTANTIATE_TEST_SUITE_P(, LevelGroups, testing::Values(AlphaMode::opaque, AlphaMode::blended),
                         [](const auto& test) { return test.index == 0 ? "Opaque" : "Blended"; });

class AutomaticLevels : public RenderTest {
 protected:
  AutomaticLevels() {
    size = {320, 192};
    view.settings.level_hysteresis = 0;
    camera = Camera::perspective({.eye = {0, 2, 3}, .target = {0, 0, -6}});
    scene.set_ambient(Color::grey(0.2F));
    add_sun({1, 2, 1}, 2);
  }

  void add_balls(int count) {
    for (int index = 0; index < count; ++index) {
      const int row = index / 10;
      scene.add({.mesh = ball, .material = matte, .position = {(index % 10 * 2) - 9, 0, -6 - (row * 2)}});
    }
  }
  /// 80,000 triangles of hills, 100 across.
  Node add_terrain() {
    MeshData data = shapes::plane({{100, 100}, 200, 200});
    data.normals.clear();
    for (Vec3& position : data.positions) {
      position.y = 0.6F * std::sin(position.x * 0.7F) * std::cos(position.z * 0.5F);
    }
    return scene.add({.mesh = scene.add_mesh(std::move(data)),
                      .material = scene.add_material({.base_color = green, .unlit = true, .cull = CullMode::none})});
  }
  std::uint64_t captured_triangles() {
    view.settings.statistics = true;
    view.settings.culling = false;
    return capture().stats.value().triangles;
  }

  Mesh ball = scene.add_mesh(shapes::sphere({.segments = 40, .rings = 20}));
  const std::uint64_t ball_triangles = ball.data().indices.size() / 3;
};

TEST_F(AutomaticLevels, PictureHardlyChangesThoughMostTrianglesGo) {
  add_balls(100);
  view.settings.msaa = true;
  view.settings.occlusion = false;
  renderer->prepare(scene, view.settings);
  const std::uint64_t triangles = counted_frame().triangles;
  const Image coarse = frame();
  EXPECT_TRUE(is_plain(coarse));

  view.settings.levels = false;
  EXPECT_LT(4 * triangles, counted_frame().triangles);
  const Image full = frame();
  double difference = 0;
  for (std::size_t index = 0; index < full.pixels.size(); ++index) {
    difference += std::abs(full.pixels[index].g - coarse.pixels[index].g);
  }
  EXPECT_LT(difference / static_cast<double>(full.pixels.size()), 1.5);
}

TEST_F(AutomaticLevels, ArriveByThemselvesAndGoWhenTheMeshIsRewritten) {
  scene = Scene{{.jobs = serial_jobs()}};
  const Mesh mesh = scene.add_mesh(shapes::sphere({.segments = 40, .rings = 20}));
  scene.add({.mesh = mesh, .position = {0, 0, -20}});
  frame();
  EXPECT_LT(counted_frame().triangles, ball_triangles / 4);
  mesh.update_vertices({.positions = std::array{Vec3{0, 2, 0}}});
  EXPECT_EQ(counted_frame().triangles, ball_triangles);
}

TEST_F(AutomaticLevels, FollowTheErrorAllowedAndTheObjectsScale) {
  const Node node = scene.add({.mesh = ball, .position = {0, 0, -20}});
  renderer->prepare(scene, view.settings);
  const std::uint64_t usual = counted_frame().triangles;
  node.set_scale(Vec3{20});
  EXPECT_GT(counted_frame().triangles, usual);
  node.set_scale(Vec3{1});
  view.settings.level_error = 0;
  EXPECT_EQ(counted_frame().triangles, ball_triangles);
}

TEST_F(AutomaticLevels, ColourCapturesUseThemForSpecksAlone) {
  add_balls(3);
  EXPECT_EQ(captured_triangles(), 3 * ball_triangles);
  renderer->prepare(scene);
  EXPECT_EQ(captured_triangles(), 3 * ball_triangles) << "levels that happen to be ready must not change a capture";

  for (const float opacity : {1.0F, 0.5F}) {
    const Node speck = scene.add({.mesh = scene.add_mesh(ball.data()), .position = {0, 0, -100}});
    speck.set_opacity(opacity);
    const std::uint64_t first = captured_triangles();
    EXPECT_LT(first, (3 * ball_triangles) + (ball_triangles / 4));
    frame();
    EXPECT_EQ(captured_triangles(), first);
    scene.remove(speck);
  }
}

TEST_F(AutomaticLevels, OtherUsersOfAMeshChangeNoCapture) {
  add_balls(40);
  scene.add({.mesh = ball, .material = matte, .position = {0, 2, -100}});
  const CaptureOptions channels{.depth = true, .normals = true, .ids = true};
  const Image color = capture().color;
  const Capture all = capture(channels);
  scene.add_copies({.mesh = ball, .material = matte}, std::vector<Mat4>(300, glm::translate(Mat4{1}, {0, 0, 500})));
  EXPECT_TRUE(same(capture().color, color));
  const Capture again = capture(channels);
  EXPECT_TRUE(same(again.color, all.color));
  EXPECT_TRUE(again.depth == all.depth && again.ids == all.ids && again.normals == all.normals);
}

TEST_F(AutomaticLevels, PicksAndCapturesOfDataAreAtFullDetailUnlessAsked) {
  const Node far_ball = scene.add({.mesh = ball, .material = matte, .position = {0, 2, -80}});
  add_terrain().set_position({0, -2, -40});
  view.settings.level_error = 4;
  renderer->prepare(scene, view.settings);
  const auto picked = [&](const PickOptions& options) {
    std::vector<DVec3> points;
    renderer->pick(scene, camera, view.settings, size, {0, 0, size.width, size.height}, options, [&](auto result) {
      std::ranges::transform(result.get(), std::back_inserter(points), &PickHit::point);
    });
    renderer->device().wait();
    return points;
  };
  const Capture by_default = capture({.depth = true});
  const Capture coarse = capture({.depth = true, .automatic_levels = true});
  const std::vector<DVec3> points = picked({});
  const std::vector<DVec3> coarse_points = picked({.automatic_levels = true});
  view.settings.levels = false;
  const Capture full = capture({.depth = true, .ids = true});
  ASSERT_EQ(at(full.ids, far_ball.position()), far_ball.id());
  EXPECT_TRUE(by_default.depth == full.depth && by_default.color == full.color);
  EXPECT_NE(coarse.depth, full.depth);
  EXPECT_EQ(points, picked({}));
  EXPECT_NE(coarse_points, points);
}

TEST_F(AutomaticLevels, LargeMeshIsCulledAndCoarsenedInPiecesWithNoCracks) {
  const Node terrain = add_terrain();
  view.settings.msaa = true;
  view.settings.level_error = 4;
  renderer->prepare(scene, view.settings);
  for (const DVec3 eye : {DVec3{-10, 14, 30}, DVec3{0, 4, 0}, DVec3{13, 9, 20}, DVec3{2, 25, 25}}) {
    camera = Camera::perspective({.eye = eye, .target = eye + DVec3{0, -1, -0.6}});
    EXPECT_EQ(count_of(frame(), green), std::size_t{size.width} * size.height);
    EXPECT_LT(counted_frame().triangles, 40'000U);
    EXPECT_EQ(outcome(terrain), Outcome::drawn);
  }

  // Seen along its length, its pieces are at several levels, which must be the plain path's.
  camera = Camera::perspective({.eye = {0, 6, 48}, .target = {0, 0, 30}});
  view.settings = {.msaa = false, .level_error = 0.3F, .level_hysteresis = 0, .debug = DebugView::level};
  for (int count = 0; count < 3; ++count) {
    EXPECT_TRUE(frame_is_plain());
  }
  const std::vector<Rgba8> pixels = frame().pixels;
  const auto is_finest = [](Rgba8 pixel) { return pixel.r > 100 && pixel.r == pixel.g && pixel.r == pixel.b; };
  EXPECT_TRUE(std::ranges::any_of(pixels, is_finest));
  EXPECT_TRUE(std::ranges::any_of(pixels, [](Rgba8 pixel) { return pixel.g > pixel.b + 60; }));
}

TEST_F(AutomaticLevels, CopiesOfALargeMeshFollowEdits) {
  const Node first = add_terrain();
  view.settings.level_error = 0.2F;
  renderer->prepare(scene, view.settings);
  const auto add_copy = [&](double height, Color color) {
    return scene.add({.mesh = first.mesh(), .position = {3, height, 0}, .color = color});
  };
  const Node second = add_copy(0.3, red);
  const std::vector<std::function<void()>> edits{[] {},
                                                 [&] { add_copy(-5, blue); },
                                                 [&] { scene.remove(first); },
                                                 [&] { second.set_position({500, 0, 0}); },
                                                 [&] { second.set_position({0, 0.1, 40}); },
                                                 [&] { second.set_opacity(0.5F); },
                                                 [&] { second.set_opacity(1); },
                                                 [&] { scene.add_copies({}, std::vector<Mat4>(3000, Mat4{1})); },
                                                 [&] { second.set_mesh(ball); }};
  for (std::size_t index = 0; index < edits.size(); ++index) {
    edits[index]();
    renderer->prepare(scene, view.settings);
    EXPECT_TRUE(frame_is_plain()) << "edit " << index;
  }
  EXPECT_EQ(counted_frame().objects, 2U);
}

}  // namespace
}  // namespace myriad::test
