#include "scene/rigged_models.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

/// "East" takes the node from 0 to 4 along X in 2 seconds, and "North" from 0 to 1 along Y in 1. It is stored at z = 8.
class Players : public SceneTest {
 protected:
  Node playing(const Track& track, double seconds) {
    const Node target = add_box();
    target.add_player({{"", {track}}}).play(0, {.loop = false, .time = seconds});
    return target;
  }
  testing::AssertionResult is_after(double seconds, DVec3 position) {
    scene.advance(seconds);
    return close_to(node.position(), position, 1e-5);
  }

  Node node = add_box({0, 0, 8});
  Player player = node.add_player({{"East", {moves(0, Vec3{0}, {4, 0, 0}, 2)}},
                                   {"North", {moves(0, Vec3{0}, {0, 1, 0})}},
                                   {"Turn", {turns(0, degrees(90))}}});
};

TEST_F(Players, StepAndLinearKeysHoldTheirEnds) {
  Track track{0, Property::scale, Interpolation::step, {1, 2, 2, 6}, {1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 8, 8}};
  for (const auto& [time, step, linear] :
       {std::tuple{0.0, 1, 1.0}, {1.5, 1, 1.5}, {2.0, 4, 4.0}, {5.0, 4, 7.0}, {6.0, 8, 8.0}, {9.0, 8, 8.0}}) {
    track.interpolation = Interpolation::step;
    EXPECT_EQ(playing(track, time).scale().x, step) << time;
    track.interpolation = Interpolation::linear;
    EXPECT_EQ(playing(track, time).scale().x, linear) << time;
  }
}

TEST_F(Players, CubicKeysReproduceACubic) {
  // x = t^3, with its slopes at 1 and 3. The outer tangents play no part.
  const Track track{
      0, Property::position, Interpolation::cubic, {1, 3}, {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}};
  for (const double time : {1.0, 1.25, 2.0, 2.9, 3.0}) {
    EXPECT_TRUE(close_to(playing(track, time).position(), {time * time * time, 0, 0}, 1e-4));
  }
}

TEST_F(Players, CubicRotationsAreNormalised) {
  Track track{0, Property::rotation, Interpolation::cubic, {0, 1}, std::vector<float>(24)};
  track.values[7] = track.values[18] = 1;
  const Quat turn = playing(track, 0.5).rotation();
  EXPECT_NEAR(turn.z, std::sqrt(0.5), 1e-6);
  EXPECT_NEAR(turn.w, std::sqrt(0.5), 1e-6);
}

TEST_F(Players, RotationsGoTheShortWayAtAConstantSpeed) {
  for (const float angle : {0.01F, 10.0F, 51.0F, 53.0F, 120.0F, 179.0F, 200.0F, 350.0F}) {
    for (const double time : {0.1, 0.3, 0.5, 0.85}) {
      const double expected = degrees(angle > 180 ? angle - 360 : angle) * time;
      EXPECT_TRUE(close_to(playing(turns(0, degrees(angle)), time).world_from_local()[0],
                           {std::cos(expected), std::sin(expected), 0}, 4e-6))
          << angle << " at " << time;
    }
  }
}

TEST_F(Players, ListTheirClipsAndNameThemInErrors) {
  ASSERT_EQ(player.clips().size(), 3);
  EXPECT_EQ(player.clips()[0].name, "East");
  EXPECT_EQ(player.clips()[0].duration, 2);
  EXPECT_TRUE(refuses([&] { player.play("West"); }, R"(no clip "West": it has "East", "North", "Turn")"));
  EXPECT_TRUE(refuses([&] { player.play(-1); }, "no clip -1"));
  EXPECT_TRUE(refuses([&] { player.play(0, {.speed = not_a_number}); }, "speed"));
  EXPECT_TRUE(refuses([&] { player.blend({{0, 1}, {"East", 1}}); }, "clips[1]: clip 0 is listed twice"));
  EXPECT_TRUE(refuses([&] { player.blend({{0, -1}}); }, "weight"));
  EXPECT_TRUE(refuses([&] { add_box().play(0); }, "no player"));
  EXPECT_FALSE(player.clip());
  scene.remove(node);
  EXPECT_TRUE(is_stale([&] { player.stop(); }, "player"));
}

TEST_F(Players, LoopForwardAndBackward) {
  player.play("East");
  EXPECT_TRUE(is_after(2.5, {1, 0, 0}));
  player.set_speed(-2);
  EXPECT_TRUE(is_after(0.5, {3, 0, 0}));
  EXPECT_EQ(player.time(), 1.5);
  player.seek(-7);
  EXPECT_TRUE(is_after(0, {2, 0, 0}));
  EXPECT_FALSE(player.finished());
}

TEST_F(Players, AClipThatDoesNotLoopFinishesAndHolds) {
  player.play("North", {.loop = false});
  for (int step = 0; step < 10; ++step) {
    EXPECT_FALSE(player.finished());
    scene.advance(0.1);
  }
  EXPECT_TRUE(player.finished());
  EXPECT_TRUE(is_after(5, {0, 1, 0}));
  player.play("East", {.loop = false, .speed = -1});
  EXPECT_TRUE(is_after(0.5, {3, 0, 0}));
  EXPECT_TRUE(is_after(9, {0, 0, 0}));
  EXPECT_TRUE(player.finished());
  player.seek(1);
  EXPECT_TRUE(is_after(0.5, {1, 0, 0}));
}

TEST_F(Players, FollowTheScenesClockUnlessPaused) {
  scene.advance(100);
  player.play("East");
  scene.set_time_scale(0.5);
  EXPECT_TRUE(is_after(1, {1, 0, 0}));
  scene.set_paused(true);
  EXPECT_TRUE(is_after(1, {1, 0, 0}));
  scene.set_paused(false);
  player.set_paused(true);
  EXPECT_TRUE(is_after(1, {1, 0, 0}));
  player.set_paused(false);
  EXPECT_TRUE(is_after(1, {2, 0, 0}));
}

TEST_F(Players, WriteOnlyWhatTheirClipsMoveAndPutItBack) {
  player.play("East");
  player.play("Turn");
  EXPECT_TRUE(is_after(0.5, {0, 0, 8}));
  node.set_position({1, 2, 3});
  EXPECT_TRUE(is_after(0.25, {1, 2, 3}));
  player.stop();
  EXPECT_EQ(node.rotation(), no_rotation);
}

TEST_F(Players, StoppingRestoresAFarPositionExactly) {
  const Node far = add_box({6371000.123, 0, 0});
  far.add_player({{"", {moves(0, Vec3{0}, Vec3{1})}}}).play(0);
  far.player().stop();
  EXPECT_EQ(far.position().x, 6371000.123);
}

TEST_F(Players, BlendsShareThePoseByWeight) {
  player.blend({{"East", 3}, {"North", 1}});
  EXPECT_TRUE(is_after(0.5, {0.75, 0.125, 0}));
  player.blend({{"East", 0.25}, {"North", 0.5}});
  EXPECT_TRUE(is_after(0, {0.25, 0.25, 2}));
  player.blend({{"Turn", 0.5, {.loop = false, .time = 1}}});
  EXPECT_NEAR(node.euler().z, degrees(45), 1e-5);
}

TEST_F(Players, CrossFadesHandOverAndCanBeCutShort) {
  player.play("East");
  player.cross_fade("North", 1);
  EXPECT_TRUE(is_after(0.25, {0.375, 0.0625, 0}));
  EXPECT_EQ(player.weight("North"), 0.25);
  player.cross_fade("East", 0.5);
  EXPECT_TRUE(is_after(0, {0.375, 0.0625, 0}));
  EXPECT_TRUE(is_after(0.25, {0.875, 0.0625, 0}));
  EXPECT_TRUE(is_after(1, {3, 0, 0}));
  EXPECT_EQ(player.weight("North"), 0);
  EXPECT_EQ(player.clip(), 0);
}

TEST_F(Players, AFadeFromNothingStartsAtTheStoredPose) {
  player.cross_fade("East", 2);
  EXPECT_TRUE(is_after(1, {1, 0, 4}));
}

TEST_F(Players, MoveOtherNodesAndOutliveThem) {
  const std::vector<Node> targets{add_box(), add_box()};
  node.add_player({{"", {moves(0, Vec3{0}, {2, 0, 0}), moves(1, Vec3{0}, {0, 2, 0})}}}, targets).play(0);
  scene.remove(targets[0]);
  const Node newcomer = add_box();
  scene.advance(0.5);
  EXPECT_EQ(targets[1].position(), DVec3(0, 1, 0));
  EXPECT_EQ(newcomer.position(), DVec3{0});
}

TEST_F(Players, CopiesPlayTheirOwnClipsAlsoThoseAddedLater) {
  const Model model =
      scene.add_model({.nodes = {{.name = "door"}}, .clips = {{"Open", {moves(0, Vec3{0}, {2, 0, 0})}}}});
  const Node first = scene.spawn(model).play("Open");
  const Node second = scene.spawn(model);
  EXPECT_EQ(model.add_clip({"Lift", {moves(0, Vec3{0}, {0, 4, 0})}}), 1);
  second.play("Lift");
  scene.advance(0.5);
  EXPECT_EQ(first.find("door").position(), DVec3(1, 0, 0));
  EXPECT_EQ(second.find("door").position(), DVec3(0, 2, 0));
  EXPECT_TRUE(refuses([&] { first.add_player({}); }, "Model::add_clip"));
}

TEST_F(Players, BadClipsAndSkinsAreRefusedByName) {
  const auto refused = [&](const std::function<void(ModelData&)>& spoil, const std::string& words) {
    ModelData data = arm_model(bound_to(shapes::box(), 1));
    spoil(data);
    return refuses([&] { return scene.add_model(data); }, words);
  };
  const auto track = [](ModelData& data) -> Track& { return data.clips[1].tracks[0]; };
  EXPECT_TRUE(refused([&](auto& data) { track(data).node = 3; }, R"(clips[1]: clip "Swing": tracks[0]: node 3)"));
  EXPECT_TRUE(refused([&](auto& data) { track(data).values.pop_back(); }, "7 values, but its 2 keys need 8"));
  EXPECT_TRUE(refused([&](auto& data) { track(data).times = {1, 0}; }, "times[1]"));
  EXPECT_TRUE(refused([&](auto& data) { track(data).times = {}; }, "no keys"));
  EXPECT_TRUE(refused([&](auto& data) { track(data).values[2] = not_a_number; }, "values[2]"));
  EXPECT_TRUE(refused([&](auto& data) { track(data).values[3] = 0; }, "key 0 is all 0"));
  EXPECT_TRUE(refused([&](auto& data) { track(data).property = Property::weights; }, "0 morph targets"));
  EXPECT_TRUE(refused([](auto& data) { data.clips[0].tracks.push_back(turns(1, 1)); }, "same property"));
  EXPECT_TRUE(refused([](auto& data) { data.nodes[2].skin = 1; }, "nodes[2]: skin 1"));
  EXPECT_TRUE(refused([](auto& data) { data.nodes[2].weights = {not_a_number}; }, "weights"));
  EXPECT_TRUE(refused([](auto& data) { data.skins[0].joints[1] = 9; }, "skins[0]: joints[1]: node 9"));
  EXPECT_TRUE(refused([](auto& data) { data.skins[0].joint_from_mesh.pop_back(); }, "1 matrices for its 2 joints"));
  EXPECT_TRUE(refused([](auto& data) { data.skins[0].joint_from_mesh[1][0][0] = not_a_number; }, "not finite"));
  EXPECT_TRUE(refused([](auto& data) { data.meshes[0].data.skin0[5].joints[0] = 2; }, "uses joint 2"));
  EXPECT_EQ(scene.meshes().size(), 1);
}

}  // namespace
}  // namespace myriad::test
