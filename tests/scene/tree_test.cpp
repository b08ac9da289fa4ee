// Nodes as values, duplicates, and motion that needs no player.
#include "scene/rigged_models.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Trees = SceneTest;

TEST_F(Trees, NodeGivesBackWhatItsTreeSaid) {
  const NodeTree lamp{.name = "lamp",
                      .mesh = box,
                      .more_parts = {{box, paint}},
                      .position = {1, 2, 3},
                      .shear = {0.5F, 0, 0},
                      .draw_distance = 9,
                      .light = PointLight{},
                      .spin = Spin{1, 2}};
  const Node root = scene.add_tree({.children = {lamp, {.name = "last"}}});
  scene.advance(1);
  EXPECT_EQ(root.children().at(0).components(), lamp);
  EXPECT_EQ(root.children().at(1).name(), "last");
  EXPECT_EQ(key_of(root.children()[0]).draw_distance, 9);
}

TEST_F(Trees, TreeWithAFaultAddsNothingAndNamesTheNode) {
  const NodeTree tree{.children = {{}, {.name = "lamp", .light = PointLight{.range = -1}}}};
  EXPECT_TRUE(refuses([&] { return scene.add_tree(tree); }, "the node \"lamp\": the light's range"));
  EXPECT_EQ(scene.node_count(), 0);
}

TEST_F(Trees, DuplicateOfAModelsCopyHasAPlayerOfItsOwn) {
  const Model model = scene.add_model(arm_model(bound_to(shapes::box(), 0)));
  const Node first = scene.spawn(model).play("Leap");
  scene.advance(0.25);
  const Node second = scene.duplicate(first);
  first.player().stop();
  scene.advance(0.25);
  EXPECT_TRUE(close_to(first.world_bounds().center(), DVec3{0}, 1e-4));
  EXPECT_TRUE(close_to(second.world_bounds().center(), {50, 0, 0}, 1e-4));
  scene.remove(model);
  EXPECT_FALSE(second.alive());
}

TEST_F(Trees, ChildThatInheritsNoRotationIsCarriedAndScaledButNotTurned) {
  const Node parent = scene.add({.rotation = quarter_turn_y, .scale = {-2, 3, 4}});
  const Node child = add_box({1, 0, 0}, parent);
  child.set_inherits_rotation(false);
  const DMat4 expected{{2, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 4, 0}, {0, 0, 2, 1}};
  EXPECT_TRUE(same_matrix(child.world_from_local(), expected));
  EXPECT_FALSE(key_of(child).mirrored);
  child.set_parent(scene.add({.rotation = from_euler({1, 2, 3}), .scale = Vec3{5}}), Keep::world_pose);
  EXPECT_TRUE(same_matrix(child.world_from_local(), expected));
}

TEST_F(Trees, SpinStartsWhenItIsSetAndGoesWithItsNode) {
  scene.advance(5);
  const Node node = add_box();
  node.set_spin(Spin{.speed = degrees(90)});
  scene.advance(1);
  EXPECT_TRUE(close_to(node.rotation() * Vec3{1, 0, 0}, {0, 0, -1}));
  scene.remove(node);
  const Node next = add_box();
  scene.advance(1);
  EXPECT_EQ(next.rotation(), no_rotation);
}

TEST_F(Trees, OpacityKeysMakeTheObjectBlendedWhileItIsFaint) {
  const Node node = add_box();
  node.set_keyframes(Keyframes{.duration = 2, .opacity = {{0, 1}, {1, 0}}});
  EXPECT_FALSE(key_of(node).translucent);
  scene.advance(0.25);
  EXPECT_EQ(node.opacity(), 0.75F);
  EXPECT_TRUE(key_of(node).translucent);
  EXPECT_TRUE(refuses([&] { node.set_keyframes(Keyframes{.scale = {{1}, {0}}}); }, "scale[1]: time is 0"));
}

}  // namespace
}  // namespace myriad::test
