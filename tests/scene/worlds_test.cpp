#include <gmock/gmock.h>

#include "scene/rigged_models.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Worlds : public SceneTest {
 protected:
  World one = scene.add_world({.name = "one"});
  World other = scene.add_world({.name = "other"});
};

TEST_F(Worlds, ANodeIsInItsParentsWorldAndMovesWithIt) {
  const Node root = scene.add({.world = one});
  const Node child = add_box({1, 0, 0}, root);
  const Node shared = add_box();
  EXPECT_EQ(child.world(), one);
  EXPECT_FALSE(shared.world());
  EXPECT_TRUE(refuses([&] { child.set_world(other); }, "must be in its world, \"one\""));
  EXPECT_TRUE(refuses([&] { return scene.add({.parent = root, .world = other}); }, "must be in its world"));
  root.set_world(other);
  shared.set_parent(child);
  EXPECT_THAT(one.nodes(), IsEmpty());
  EXPECT_THAT(other.nodes(), ElementsAre(root, child, shared));
  EXPECT_EQ(scene.duplicate(child).world(), other);
}

TEST_F(Worlds, CopiesHaveTheSameNodesInTheSameOrderAndShareTheAssets) {
  one.edit([](WorldDesc& desc) { desc.ambient = Color::grey(0.5F); });
  scene.remove(add_box());  // so that slots are not in the order of making
  const Node table = scene.add({.name = "table", .mesh = box, .position = {0, 2, 0}, .world = one});
  scene.add({.name = "cup", .mesh = box, .position = {3, 0, 0}, .parent = table});
  scene.add({.name = "lamp", .world = one}).set_light(PointLight{.intensity = 7});
  scene.spawn(scene.add_model(arm_model(bound_to(shapes::box(), 0))), {.world = one}).play("Leap", {.loop = false});
  const std::size_t meshes = scene.meshes().size();
  const std::vector<World> copies = scene.copy_world(one, 3);
  ASSERT_EQ(copies.size(), 3);
  for (const World copy : copies) {
    EXPECT_EQ(copy.desc(), one.desc());
    EXPECT_TRUE(std::ranges::equal(copy.nodes(), one.nodes(), {}, &Node::name, &Node::name));
    EXPECT_EQ(copy.find("cup").world(), copy);
    EXPECT_EQ(copy.find("lamp").light(), one.find("lamp").light());
  }
  EXPECT_EQ(scene.meshes().size(), meshes);
  copies[1].find("table").set_position({0, 9, 0});
  EXPECT_TRUE(close_to(copies[1].find("cup").world_position(), {3, 9, 0}));
  EXPECT_TRUE(close_to(copies[2].find("cup").world_position(), {3, 2, 0}));
  EXPECT_TRUE(spans(copies[1].bounds(), DVec3{-0.5}, {3.5, 9.5, 0.5}));
  EXPECT_TRUE(refuses([&] { return scene.copy_world(one, max_worlds); }, "at most", ErrorCode::limit));
  EXPECT_EQ(scene.worlds().size(), 5);
}

TEST_F(Worlds, RemovingOneTakesItsNodesAlone) {
  const Node root = add_box();
  const Node own = scene.add({.parent = root, .world = one});
  const Node others = scene.add({.world = other});
  scene.remove(one);
  EXPECT_FALSE(one.alive() || own.alive());
  EXPECT_THAT(scene.nodes(), ElementsAre(root, others));
  EXPECT_THAT(scene.add_world().nodes(), IsEmpty());
  EXPECT_TRUE(is_stale([&] { return scene.add({.world = one}); }, "world"));
}

TEST_F(Worlds, AQuerySeesItsWorldAndWhatIsInNone) {
  const Node shared = add_box({0, 0, -9});
  const Node own = scene.add({.mesh = box, .position = {0, 0, -5}, .world = one});
  const auto hit_in = [&](World world) {
    return scene.cast_ray({{0, 0, 0}, {0, 0, -1}}, {.filter = {.world = world}}).value().node;
  };
  EXPECT_EQ(hit_in(one), own);
  EXPECT_EQ(hit_in(other), shared);
  EXPECT_EQ(hit_in({}), shared);
  own.set_world(other);
  EXPECT_EQ(hit_in(other), own);
}

TEST_F(Worlds, ThousandsOfChainsResolveAsEachDoesAlone) {
  Node link = scene.add({.world = one});
  for (int depth = 0; depth < 4; ++depth) {
    link = add_box({1, 0, 0}, link);
  }
  std::vector<Node> nodes;
  for (const World world : scene.copy_world(one, 2500)) {
    std::ranges::copy(world.nodes(), std::back_inserter(nodes));
  }
  scene.edit_poses(nodes, [](std::size_t index, std::span<Pose> poses) {
    for (Pose& pose : poses) {
      pose.position = {0, index++, 0};
    }
  });
  state.publish();
  for (std::size_t last = 4; last < nodes.size(); last += 5) {
    ASSERT_TRUE(close_to(nodes[last].world_position(), {0, 5 * (last - 2), 0}));
  }
}

}  // namespace
}  // namespace myriad::test
