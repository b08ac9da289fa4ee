#include <algorithm>
#include <myriad/fixed_step.hpp>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

DVec3 drawn(Node node) { return node.drawn_world_from_local()[3]; }

/// A step a second, with the picture a quarter of the way into it.
class Steps : public SceneTest {
 protected:
  Steps() { clock.advance(scene, 0.25, {}); }
  void step(const std::function<void()>& change = [] {}) {
    clock.advance(scene, 1, [&](double) { change(); });
  }

  FixedStep clock{{.rate = 1}};
  Node node = add_box();
};

TEST_F(Steps, RunAtTheirRateWhateverTheFrames) {
  for (const float frame : {1 / 144.0F, 1 / 60.0F, 0.02F, 0.1F}) {
    FixedStep thirty{{.rate = 30}};
    double simulated = 0;
    for (int index = 0; index < std::lround(1 / frame); ++index) {
      thirty.advance(scene, frame, [&](double seconds) { simulated += seconds; });
    }
    EXPECT_NEAR(simulated, 1, 1e-9) << frame;
  }
}

TEST_F(Steps, OneThatReplacesTheSceneOrItsOwnClockIsTheLast) {
  auto own = std::make_unique<FixedStep>(FixedStepOptions{.rate = 1});
  const auto restart = [&](double) {
    scene = Scene{};
    own.reset();
  };
  EXPECT_EQ(own->advance(scene, 3, restart), 1);
  const auto restart_and_fail = [&](double) {
    scene = Scene{};
    throw Error{ErrorCode::invalid_argument, "no level"};
  };
  EXPECT_TRUE(refuses([&] { return clock.advance(scene, 3, restart_and_fail); }, "no level"));
  EXPECT_EQ(clock.advance(scene, 2, [&](double) { scene.clear(); }), 2);
}

TEST_F(Steps, TimePastTheCapIsDropped) {
  const auto idle = [](double) {};
  EXPECT_EQ(clock.advance(scene, 100.25, idle), 5);
  EXPECT_EQ(clock.blend(), 0.5);
  EXPECT_EQ(clock.advance(scene, 0.25, idle), 0);
  FixedStep fast{{.rate = 1000, .max_steps = 2}};
  EXPECT_EQ(fast.advance(scene, 1e308, idle), 2);
  EXPECT_EQ(fast.advance(scene, 0.001, idle), 1);
}

TEST_F(Steps, ThePictureLiesBetweenTheLastTwo) {
  clock.advance(scene, 3, [&](double) {
    EXPECT_EQ(drawn(node), node.position());
    node.translate({4, 0, 0});
  });
  EXPECT_EQ(node.position().x, 12);
  EXPECT_EQ(drawn(node).x, 9);
  clock.advance(scene, 0.5, {});
  EXPECT_EQ(drawn(node).x, 11);
  step();
  EXPECT_EQ(drawn(node).x, 12);
}

TEST_F(Steps, ATurnGoesTheShortWayAndKeepsItsSize) {
  node.rotate_y(degrees(150));
  step([&] {
    node.rotate_y(degrees(60));
    node.set_scale({3, 1, 5});
  });
  clock.advance(scene, 0.25, {});
  EXPECT_TRUE(same_matrix(node.drawn_world_from_local(), glm::dmat3{-2, 0, 0, 0, 1, 0, 0, 0, -3}));
}

TEST_F(Steps, AScaleGrowsFromNothingAndAMirroringJumps) {
  node.set_scale(Vec3{0});
  step([&] { node.set_scale(Vec3{4}); });
  EXPECT_TRUE(same_matrix(node.drawn_world_from_local(), glm::dmat3{1}));
  const Node child = add_box({}, node);
  step([&] { node.set_scale({-4, 4, 4}); });
  EXPECT_TRUE(same_matrix(node.drawn_world_from_local(), node.world_from_local()));
  EXPECT_TRUE(same_matrix(child.drawn_world_from_local(), node.world_from_local()));
}

TEST_F(Steps, ATeleportTakesTheSubtreeAndLastsOneStep) {
  const Node child = add_box({0, 1, 0}, node);
  step([&] {
    node.set_position({50, 0, 0});
    std::ignore = scene.bounds();  // which publishes
    node.teleport();
    node.set_position({100, 0, 0});
  });
  EXPECT_EQ(drawn(child), (DVec3{100, 1, 0}));
  step([&] { node.translate({4, 0, 0}); });
  EXPECT_EQ(drawn(child), (DVec3{101, 1, 0}));
  node.teleport();
  EXPECT_EQ(drawn(child), (DVec3{104, 1, 0}));
}

TEST_F(Steps, ANewNodeStartsWhereItsFirstStepLeavesItInAnySlot) {
  Node reborn;
  Node fresh;
  step([&] {
    node.translate({9, 0, 0});
    std::ignore = scene.bounds();
    scene.remove(node);
    reborn = add_box({20, 0, 0});
    fresh = add_box({30, 0, 0});
    std::ignore = scene.bounds();
    fresh.translate({4, 0, 0});
  });
  EXPECT_EQ(reborn.id(), 1);
  EXPECT_EQ(drawn(reborn).x, 20);
  EXPECT_EQ(drawn(fresh).x, 34);
  step([&] { reborn.translate({4, 0, 0}); });
  EXPECT_EQ(drawn(reborn).x, 21);
}

TEST_F(Steps, AChangeBetweenStepsShowsAtOnceAndLeavesTheRestGliding) {
  step([&] { node.translate({4, 0, 0}); });
  node.set_scale(Vec3{2});
  EXPECT_EQ(drawn(node).x, 1);
  EXPECT_EQ(node.drawn_world_from_local()[0].x, 2);
  node.set_position({7, 0, 0});
  EXPECT_EQ(drawn(node).x, 7);
}

TEST_F(Steps, ChildrenThatAreNewOrMovedBetweenStepsRideWithTheirParent) {
  const Node hand = add_box();
  const Node arm = add_box({}, node);  // in a later slot than its child
  hand.set_parent(arm);
  Node flash;
  step([&] {
    node.translate({4, 0, 0});
    node.set_scale(Vec3{5});
    flash = add_box({0, 0, 1}, hand);
  });
  EXPECT_EQ(drawn(flash), (DVec3{1, 0, 2}));
  EXPECT_TRUE(close_to(flash.drawn_world_from_local()[0], {2, 0, 0}));
  arm.set_position({0, 1, 0});
  EXPECT_EQ(drawn(hand), (DVec3{1, 2, 0}));
  EXPECT_EQ(drawn(flash), (DVec3{1, 2, 2}));
  step();
  EXPECT_EQ(drawn(flash), (DVec3{4, 5, 5}));
}

TEST_F(Steps, CamerasAndRaysFollowTheDrawnPose) {
  const Camera camera{.position = {0, 0, 3}, .node = node};
  step([&] { node.translate({8, 0, 0}); });
  EXPECT_TRUE(close_to(camera.world_from_view()[3], {2, 0, 3}));
  EXPECT_TRUE(scene.cast_ray({{2, 0, 9}, {0, 0, -1}}));
  EXPECT_FALSE(scene.cast_ray({{8, 0, 9}, {0, 0, -1}}));
}

TEST_F(Steps, SweptBoundsHoldEveryBlend) {
  Dice dice{3};
  const Bounds local{{-1, 0, -2}, {3, 1, 0}};
  for (int round = 0; round < 100; ++round) {
    step([&] {
      node.set_position(dice.point(9));
      node.set_rotation(dice.rotation());
      node.set_scale(dice.scale());
    });
    const Bounds swept = state.interpolation.swept(state.nodes, 0, local);
    Bounds both = swept;
    for (const float blend : {0.01F, 0.3F, 0.5F, 0.99F}) {
      state.interpolation.blend = blend;
      both.include(local.transformed(node.drawn_world_from_local()));
    }
    ASSERT_EQ(both, swept);
  }
}

TEST_F(Steps, ReadersHearOfPosesOnlyAfterAStep) {
  const std::vector<Node> many = scene.add_copies({}, std::vector<Mat4>(40'000, Mat4{1}));
  const auto changes = state.subscribe();
  for (int round = 0; round < 2; ++round) {
    step([&] {
      scene.edit_positions(many, [](std::size_t, std::span<DVec3> places) {
        std::ranges::for_each(places, [](DVec3& place) { place.x += 4; });
      });
      many[777].teleport();
    });
  }
  EXPECT_TRUE(changes->earlier_positions.contains(40'000));
  changes->clear();
  clock.advance(scene, 0.25, {});
  for (const Node& each : many) {
    ASSERT_EQ(drawn(each).x, each == many[777] ? 8 : 6);
  }
  EXPECT_FALSE(changes->any());
}

TEST_F(Steps, AStepMayClearTheSceneOrFail) {
  step([&] {
    scene.clear();
    node = scene.add({.position = {4, 0, 0}});
  });
  EXPECT_EQ(drawn(node).x, 4);
  EXPECT_TRUE(refuses([&] { step([&] { step(); }); }, "inside a step"));
  step([&] { node.translate({4, 0, 0}); });
  EXPECT_EQ(drawn(node).x, 5);
  EXPECT_TRUE(refuses([&] { clock.advance(scene, -1, {}); }, "-1 seconds"));
  EXPECT_TRUE(refuses([] { return FixedStep{{.rate = 0}}; }, "above 0"));
}

}  // namespace
}  // namespace myriad::test
