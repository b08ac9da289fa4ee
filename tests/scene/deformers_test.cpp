#include <myriad/fixed_step.hpp>

#include "scene/rigged_models.hpp"
#include "scene/rigs/rigs.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using detail::none;
using detail::PoseSize;

constexpr PlayOptions at_end{.loop = false, .time = 1};

/// A unit cube around (2, 0, 0), which follows the elbow.
MeshData hand_mesh() {
  MeshData mesh = bound_to(shapes::box(), 1);
  for (Vec3& position : mesh.positions) {
    position.x += 2;
  }
  return mesh;
}

testing::AssertionResult holds(const Bounds& outer, const Bounds& inner) {
  Bounds both = outer;
  both.include(inner);
  return testing::AssertionResult{both == outer && !inner.empty()};
}

class Deformers : public SceneTest {
 protected:
  Bounds culled_by(Node copy) { return state.local_bounds(key_of(copy.find("skin"))); }
  PoseSize size_of(Node node) {
    state.publish();
    return detail::pose_size(state, node.id() - 1);
  }
  /// Down -Z.
  Node hit_at(double x, double y) { return scene.cast_ray({{x, y, 50}}).value_or(RayHit{}).node; }

  Model model = scene.add_model(arm_model(hand_mesh()));
  Node arm = scene.spawn(model);
  Node skin = arm.find("skin");
  Player player = arm.player();
};

TEST_F(Deformers, ACopyIsItsRootAndItsPartAndStandsAsStored) {
  EXPECT_EQ(scene.node_count(), 2);
  EXPECT_EQ(player.joints(), (std::vector<std::string>{"shoulder", "elbow"}));
  EXPECT_EQ(size_of(skin), (PoseSize{2, 0}));
  EXPECT_EQ(size_of(arm), PoseSize{});
  EXPECT_TRUE(spans(scene.bounds(), {1.5, -0.5, -0.5}, {2.5, 0.5, 0.5}));
}

TEST_F(Deformers, JointsMapTheMeshIntoItsNodesSpace) {
  player.play("Bend", at_end);
  state.publish();
  std::array<glm::mat3x4, 2> joints{};
  detail::evaluate_pose(state, skin.id() - 1, joints, {});
  EXPECT_EQ(joints[0], glm::mat3x4{1});
  EXPECT_TRUE(close_to(Vec4(2, 0, 0, 1) * joints[1], {1, 1, 0}));
  arm.set_position({10, 0, 0});
  EXPECT_TRUE(spans(arm.world_bounds(), {10.5, 0.5, -0.5}, {11.5, 1.5, 0.5}));
}

TEST_F(Deformers, ASkinnedNodesOwnPoseMovesOnlyItsChildren) {
  ModelData data = arm_model(hand_mesh());
  data.nodes[2].position = {0, 30, 0};
  data.nodes[2].children = {3};
  data.nodes.push_back({.name = "child"});
  data.nodes.push_back({.position = {0, 0, 7}, .children = {2}});
  data.clips.push_back({"Slide", {moves(2, {0, 30, 0}, {0, 40, 0})}});
  const Node copy = scene.spawn(scene.add_model(data)).play("Slide", at_end);
  EXPECT_TRUE(spans(copy.world_bounds(), {1.5, -0.5, -0.5}, {2.5, 0.5, 0.5}));
  EXPECT_TRUE(close_to(copy.find("child").world_position(), {0, 40, 7}));
}

TEST_F(Deformers, AMirroredSkeletonKeepsItsFrontFaces) {
  ModelData data = arm_model(hand_mesh());
  data.nodes.push_back({.scale = {1, -1, 1}, .children = {0}});
  const Node copy = scene.spawn(scene.add_model(data)).play("Bend", at_end);
  EXPECT_TRUE(spans(copy.world_bounds(), {0.5, -1.5, -0.5}, {1.5, -0.5, 0.5}));
  EXPECT_NEAR(scene.cast_ray({{1, -1, 50}}).value_or(RayHit{}).point.z, 0.5, 1e-6);
  copy.player().cross_fade("Leap", 1);
  EXPECT_EQ(hit_at(1, -1), copy.find("skin"));
}

TEST_F(Deformers, OnlyARunningPlayerMarksItsPose) {
  const auto changes = state.subscribe();
  const auto marks = [&] {
    state.publish();
    changes->clear();
    scene.advance(0.75);
    state.publish();
    EXPECT_FALSE(changes->states.any() || changes->positions.any() || changes->appearances.any());
    return changes->poses.contains(skin.id() - 1);
  };
  EXPECT_FALSE(marks());
  player.play("Bend", {.loop = false});
  EXPECT_TRUE(marks());
  player.set_paused(true);
  EXPECT_FALSE(marks());
  player.set_paused(false);
  EXPECT_TRUE(marks());
  EXPECT_FALSE(marks());
}

TEST_F(Deformers, AClipsBoundsAreTightAlsoBetweenItsKeys) {
  player.play("Swing");
  // The hand's far corner passes straight above the shoulder, at no key.
  EXPECT_GE(culled_by(arm).max.y, std::hypot(2.5, 0.5));
  EXPECT_LT(culled_by(arm).max.y, 2.6);
  EXPECT_GT(culled_by(arm).min.y, -0.55);
  player.play("Leap");
  EXPECT_NEAR(culled_by(arm).max.x, 102.5, 0.01);
  EXPECT_NEAR(culled_by(arm).max.y, 0.5, 0.01);
}

TEST_F(Deformers, BoundsHoldEveryPoseOfRandomClipsBlendsAndHeldJoints) {
  Dice dice{5};
  const auto random_track = [&](std::uint32_t node, Property property, std::size_t width) {
    Track track{node, property, static_cast<Interpolation>(dice.below(3)), {0}};
    while (track.times.size() < 4) {
      track.times.push_back(track.times.back() + static_cast<float>(dice.between(0, 1)));
    }
    track.values.resize(4 * width * (track.interpolation == Interpolation::cubic ? 3 : 1));
    std::ranges::generate(track.values, [&] { return dice.between(-1.5, 1.5); });
    return track;
  };
  for (int round = 0; round < 60; ++round) {
    ModelData data = arm_model(with_shift(hand_mesh(), dice.point(1)));
    data.meshes[0].data.skin0[0] = {{0, 1}, {0.5, 0.5, 0, 0}};
    for (Clip& clip : data.clips) {
      clip.tracks = {random_track(0, Property::rotation, 4), random_track(1, Property::rotation, 4),
                     random_track(dice.below(2), Property::position, 3),
                     random_track(dice.below(2), Property::scale, 3), random_track(2, Property::weights, 1)};
      clip.tracks.erase(clip.tracks.begin() + static_cast<int>(dice.below(5)));
    }
    const Node copy = scene.spawn(scene.add_model(data)).play(0);
    if (round % 4 == 1) {
      copy.player().blend({{0, 0.3F}, {1, 0.4F}, {2, 0.2F}});
    } else if (round % 4 == 2) {
      copy.player().set_joint_pose("elbow", {dice.point(9), dice.rotation(), dice.scale()});
      copy.find("skin").set_morph_weights({static_cast<float>(dice.between(-5, 5))});
    }
    const Bounds bounds = culled_by(copy);
    for (int step = 0; step < 300; ++step) {
      scene.advance(0.0093);
      ASSERT_TRUE(holds(bounds, copy.world_bounds())) << "round " << round << ", step " << step;
    }
  }
}

TEST_F(Deformers, CopiesThatPlayTheSameClipsShareAnAppearance) {
  const Node other = scene.spawn(model).play("Bend", {.speed = 2, .time = 0.3});
  player.play("Bend");
  EXPECT_EQ(key_of(skin), key_of(other.find("skin")));
  player.cross_fade("Swing", 1);
  EXPECT_NE(key_of(skin), key_of(other.find("skin")));
  other.player().blend({{"Swing", 0.1F}, {"Bend", 0.9F}});
  EXPECT_EQ(key_of(skin), key_of(other.find("skin")));
  other.play("Swing");
  scene.advance(1);
  EXPECT_EQ(key_of(skin), key_of(other.find("skin")));
  EXPECT_EQ(state.pose_bounds.count(), 1);
}

TEST_F(Deformers, AJointPosedByHandBeatsTheClipUntilReleased) {
  player.play("Bend", at_end);
  player.set_joint_pose("elbow", {.position = {1, 100, 0}});
  EXPECT_TRUE(spans(arm.world_bounds(), {1.5, 99.5, -0.5}, {2.5, 100.5, 0.5}));
  EXPECT_TRUE(holds(culled_by(arm), arm.world_bounds()));
  EXPECT_EQ(hit_at(2, 100), skin);
  player.release_joint("elbow");
  EXPECT_NEAR(to_euler(player.joint_pose("elbow").rotation).z, degrees(90), 1e-5);
  EXPECT_LT(culled_by(arm).max.y, 2);
  EXPECT_TRUE(refuses([&] { player.release_joint("knee"); }, R"(no joint "knee": it has "shoulder", "elbow")"));
}

TEST_F(Deformers, AJointGetsANodeWhenAskedAndCarriesWhatHangsOnIt) {
  const Node sword = add_box({3, 0, 0}, player.joint("elbow"));
  EXPECT_EQ(player.joint("elbow"), sword.parent());
  EXPECT_EQ(scene.node_count(), 4);
  player.play("Bend", {.loop = false});
  scene.advance(1);
  EXPECT_TRUE(close_to(sword.world_position(), {1, 3, 0}));
  player.play("Leap");
  scene.advance(0.5);
  EXPECT_TRUE(close_to(sword.world_position(), {54, 0, 0}));
  scene.remove(sword.parent());
  scene.advance(0.25);
  EXPECT_TRUE(close_to(player.joint("elbow").world_position(), {76, 0, 0}));
}

TEST_F(Deformers, AJointWithALightInTheModelIsANodeInTheScenesUnits) {
  ModelData data = arm_model(hand_mesh());
  data.metres_per_unit = 2;
  data.nodes[0].position = {0, 0, 1};
  data.nodes[1].children = {3};
  data.nodes.push_back({.name = "torch", .position = {1, 0, 0}, .light = PointLight{}});
  const Node copy = scene.spawn(scene.add_model(data));
  EXPECT_FALSE(copy.find("shoulder"));
  EXPECT_EQ(copy.find("elbow"), copy.player().joint("elbow"));
  EXPECT_TRUE(close_to(copy.find("torch").world_position(), {4, 0, 2}));
  copy.play("Bend", at_end);
  EXPECT_TRUE(close_to(copy.find("torch").world_position(), {2, 2, 2}));
  EXPECT_TRUE(close_to(copy.world_bounds().center(), {2, 2, 2}));
  EXPECT_TRUE(close_to(copy.player().joint("shoulder").world_position(), {0, 0, 2}));
}

TEST_F(Deformers, MorphWeightsComeFromTheModelTheClipOrTheHand) {
  const Node copy = scene.spawn(
      scene.add_model({.meshes = {{.data = with_shift(with_shift(shapes::box(), {10, 0, 0}), {0, 10, 0})}},
                       .nodes = {{.name = "skin", .parts = {{.mesh = 0}}, .weights = {0.5}}},
                       .clips = {{"", {{0, Property::weights, Interpolation::linear, {0, 1}, {0, 0, 2, -4}}}}}}));
  const Node face = copy.find("skin");
  EXPECT_TRUE(close_to(face.world_bounds().center(), {5, 0, 0}));
  copy.play(0, {.time = 0.5});
  EXPECT_EQ(face.morph_weights(), (std::vector<float>{1, -2}));
  EXPECT_TRUE(holds(culled_by(copy), {{0, -40.5, 0}, {20.5, 0, 0}}));
  face.set_morph_weights({-3});
  EXPECT_EQ(hit_at(-30, 0), face);
  face.set_morph_weights({});
  EXPECT_EQ(hit_at(10, -20), face);
  EXPECT_TRUE(refuses([&] { face.set_morph_weights({1, 2, 3}); }, "have 2 morph targets"));
}

TEST_F(Deformers, APlainNodeMorphsByHandAndByClip) {
  const Node node = scene.add({.mesh = scene.add_mesh(with_shift(shapes::box(), {0, 20, 0}))});
  EXPECT_EQ(key_of(node).pose_bounds, none);
  node.set_morph_weights({0.5});
  EXPECT_EQ(size_of(node), (PoseSize{0, 1}));
  EXPECT_EQ(hit_at(0, 10), node);
  node.set_morph_weights({});
  EXPECT_EQ(key_of(node).pose_bounds, none);
  EXPECT_EQ(hit_at(0, 0), node);
  node.add_player({{"", {{0, Property::weights, Interpolation::linear, {0, 1}, {0, 1}}}}}).play(0);
  scene.advance(0.75);
  EXPECT_EQ(hit_at(0, 15), node);
}

TEST_F(Deformers, QueriesSeeThePoseOfTheMoment) {
  player.play("Leap");
  for (const double x : {27.0, 52.0, 77.0}) {
    scene.advance(0.25);
    EXPECT_EQ(hit_at(x, 0), skin);
    EXPECT_FALSE(hit_at(x - 25, 0));
    EXPECT_EQ(scene.query(Bounds{{x, 0, 0}, {x + 1, 1, 1}}), std::vector{skin});
    EXPECT_TRUE(scene.query(Frustum::from_box({{x + 1, 0, 0}, {200, 1, 1}})).empty());
  }
}

TEST_F(Deformers, EightWeightsAreScaledToSumToOne) {
  const Node copy = scene.spawn(scene.add_model(eight_joint_model(shapes::box()))).play("Spread", at_end);
  EXPECT_NEAR(scene.cast_ray({{50, 0, 0}, {-1, 0, 0}}).value_or(RayHit{}).point.x, 0.5 + (168.0 / 36), 1e-5);
  EXPECT_TRUE(holds(culled_by(copy), copy.world_bounds()));
}

TEST_F(Deformers, APartFollowsItsMeshAndIsNeverSkinnedByJointsThatAreNotThere) {
  player.play("Leap", at_end);
  const Mesh other = scene.add_mesh(bound_to(shapes::box(), 2));
  skin.set_mesh(other);
  EXPECT_EQ(key_of(skin).pose_bounds, none);
  EXPECT_EQ(size_of(skin), PoseSize{});
  EXPECT_EQ(hit_at(0, 0), skin);
  other.set(with_shift(bound_to(shapes::box(), 0), Vec3{1}));
  EXPECT_EQ(size_of(skin), (PoseSize{2, 1}));
  EXPECT_EQ(hit_at(100, 0), skin);
  other.update_vertices({.positions = std::array{Vec3{0, 70, 0}}});
  EXPECT_GE(culled_by(arm).max.y, 70);
  skin.add_part({.mesh = model.meshes()[0]});
  EXPECT_EQ(hit_at(102, 0), skin);
  scene.remove(other);
  EXPECT_EQ(size_of(skin), (PoseSize{2, 0}));
  skin.set_parts({});
  EXPECT_EQ(size_of(skin), PoseSize{});
  EXPECT_EQ(state.pose_bounds.count(), 0);
}

TEST_F(Deformers, AVariantKeepsThePose) {
  ModelData data = arm_model(hand_mesh());
  data.materials = {{}};
  data.variants = {"gold"};
  data.swaps = {{{0, 0}}};
  data.nodes[2].parts[0].swaps = 0;
  const Model varied = scene.add_model(data);
  const Node copy = scene.spawn(varied).play("Leap", at_end);
  state.publish();
  varied.set_variant(copy, "gold");
  EXPECT_EQ(hit_at(102, 0).material(), varied.materials()[0]);
}

TEST_F(Deformers, APartThatOutlivesItsPlayerStandsAsStored) {
  player.play("Leap", {.time = 0.5});
  skin.set_parent({});
  EXPECT_EQ(hit_at(52, 0), skin);
  scene.remove(arm);
  scene.spawn(model, {.position = {0, 9, 0}}).play("Leap", {.time = 0.5});
  EXPECT_EQ(hit_at(2, 0), skin);
}

TEST_F(Deformers, RemovingGivesEverythingBack) {
  for (int round = 0; round < 50; ++round) {
    const Model added = scene.add_model(arm_model(hand_mesh()));
    const Node copy = scene.spawn(added).play(round % 3);
    copy.player().set_joint_pose("elbow", {.position = {round, 0, 0}});
    add_box(DVec3{0}, copy.player().joint("elbow"));
    state.publish();
    if (round % 2 == 0) {
      scene.remove(copy.find("skin"));
    }
    scene.advance(0.1);
    scene.remove(added);
  }
  scene.remove(model);
  state.publish();
  const detail::Rigs& rigs = *state.rigs;
  EXPECT_EQ(rigs.players.count() + rigs.deformers.count() + rigs.meshes.size() + rigs.boxes.size(), 0);
  EXPECT_EQ(state.pose_bounds.count() + state.appearances.count(), 0);
  EXPECT_EQ(rigs.players.size(), 2);
}

TEST_F(Deformers, ClearEndsAllPlayers) {
  player.play("Leap");
  scene.clear();
  scene.advance(1);
  EXPECT_FALSE(player.alive());
  EXPECT_FALSE(scene.add().player());
  EXPECT_FALSE(state.pending.poses.any());
}

TEST_F(Deformers, QueriesSeeThePoseBetweenFixedSteps) {
  const Node node = add_box({0, 5, 0});
  FixedStep clock{{.rate = 1}};
  EXPECT_EQ(hit_at(0, 5), node);
  clock.advance(scene, 1.25, [&](double) { node.translate({40, 0, 0}); });
  EXPECT_EQ(hit_at(10, 5), node);
  EXPECT_FALSE(hit_at(40, 5));
  clock.advance(scene, 0.5, {});
  EXPECT_EQ(scene.query(Bounds{{30, 5, 0}, {31, 6, 1}}), std::vector{node});
  EXPECT_TRUE(scene.query(Bounds{{10, 5, 0}, {11, 6, 1}}).empty());
  clock.advance(scene, 0.5, [](double) {});
  EXPECT_EQ(hit_at(40, 5), node);
}

TEST_F(Deformers, ABillboardIsFoundWhicheverWayItMayFace) {
  const Node sign = scene.add({.mesh = box, .position = {0, 20, 0}, .scale = {8, 1, 0.01}});
  const Bounds in_front{{0, 20, 3}, {1, 21, 4}};
  EXPECT_TRUE(scene.query(in_front).empty());
  sign.set_billboard(true);
  EXPECT_EQ(scene.query(in_front), std::vector{sign});
  EXPECT_NEAR(scene.cast_ray({{10, 20, 3}, {-1, 0, 0}}).value_or(RayHit{}).distance, 9.995, 1e-5);
}

}  // namespace
}  // namespace myriad::test
