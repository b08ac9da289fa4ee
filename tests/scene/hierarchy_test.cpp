#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Hierarchy = SceneTest;

TEST_F(Hierarchy, RotatedChildOfAnUnevenParentIsSheared) {
  const Node parent = scene.add({.position = {10, 0, 0}, .scale = {4, 1, 1}});
  const Node child = add_box({1, 0, 0}, parent);
  child.rotate_z(degrees(45));
  const double half = std::sqrt(0.5);
  EXPECT_TRUE(same_matrix(child.world_from_local(),
                          {{4 * half, half, 0, 0}, {-4 * half, half, 0, 0}, {0, 0, 1, 0}, {14, 0, 0, 1}}));
  EXPECT_TRUE(spans(parent.world_bounds(), {14 - (4 * half), -half, -0.5}, {14 + (4 * half), half, 0.5}));
}

TEST_F(Hierarchy, SmallPartKeepsItsPlaceAtTheEarthsRadius) {
  const Node child = add_box({0.01, 0, 0}, scene.add({.position = {6'371'000, 0, 0}}));
  EXPECT_EQ(child.world_position().x, 6'371'000 + 0.01);
}

TEST_F(Hierarchy, ZeroScaleSpreadsNoNaN) {
  const Node parent = scene.add({.position = {1, 2, 3}, .scale = Vec3{0}});
  const Node child = add_box({5, 5, 5}, parent);
  child.look_at({9, 9, 9});
  EXPECT_TRUE(spans(scene.bounds(), {1, 2, 3}, {1, 2, 3}));
  EXPECT_EQ(child.world_rotation(), no_rotation);
  const Node stranger = add_box();
  EXPECT_TRUE(refuses([&] { stranger.set_parent(child, Keep::world_pose); }, "scale of 0"));
  EXPECT_FALSE(stranger.parent());
  parent.set_scale(Vec3{1});
  EXPECT_EQ(child.world_position(), DVec3(6, 7, 8));
}

TEST_F(Hierarchy, OverflowingScalesSpreadNoNaN) {
  Node node;
  for (int depth = 0; depth < 5; ++depth) {
    node = scene.add({.scale = Vec3{1e30F}, .parent = node});
  }
  EXPECT_EQ(node.world_from_local(), DMat4{glm::dmat3{0}});
}

TEST_F(Hierarchy, MirroringAndHidingPassDown) {
  const Node root = scene.add();
  const Node child = add_box({}, root);
  const Node outsider = add_box({5, 0, 0});
  root.set_scale({-1, 1, 1});
  EXPECT_TRUE(key_of(child).mirrored);
  child.set_scale({1, 1, -1});
  EXPECT_FALSE(key_of(child).mirrored);
  root.set_visible(false);
  EXPECT_TRUE(child.visible() && !child.visible_in_world());
  EXPECT_EQ(scene.bounds(), outsider.world_bounds());
  child.set_parent({});
  EXPECT_TRUE(child.visible_in_world() && key_of(child).mirrored);
}

TEST_F(Hierarchy, LookAtAimsUnderAnyParentAndWithAnyOwnShear) {
  Dice dice{3};
  for (int round = 0; round < 200; ++round) {
    const Node parent =
        scene.add({.position = dice.point(9), .rotation = dice.rotation(), .scale = dice.scale() * Vec3{3, 1, 0.5}});
    const Node node = scene.add({.position = dice.point(9), .rotation = dice.rotation()});
    node.set_parent(parent, round % 2 == 0 ? Keep::world_pose : Keep::local_pose);
    const DVec3 target = dice.point(50);
    node.look_at(target);
    const DVec3 forward = glm::normalize(target - node.world_position());
    ASSERT_TRUE(close_to(-glm::normalize(DVec3{node.world_from_local()[2]}), forward, 1e-5));
    if (node.scale().y > 0 && node.scale().z > 0) {
      ASSERT_TRUE(close_to(node.world_rotation() * Vec3{0, 1, 0}, look_rotation(forward) * Vec3{0, 1, 0}, 1e-4));
    }
  }
}

TEST_F(Hierarchy, LookAtUsesTheScenesUp) {
  Scene z_up{{.up = UpAxis::z}};
  const Node node = z_up.add();
  node.look_at({1, 0, 0});
  EXPECT_TRUE(close_to(node.world_rotation() * Vec3{0, 1, 0}, {0, 0, 1}));
}

TEST_F(Hierarchy, NodeCannotBecomeItsOwnAncestor) {
  const Node root = scene.add({.name = "root"});
  const Node leaf = scene.add({.name = "leaf", .parent = scene.add({.parent = root})});
  EXPECT_TRUE(refuses([&] { root.set_parent(leaf); }, "\"root\" (id 1) cannot go below \"leaf\""));
  EXPECT_TRUE(refuses([&] { leaf.set_parent(leaf); }, "its own ancestor"));
  EXPECT_EQ(scene.roots(), std::vector{root});
}

TEST_F(Hierarchy, TraverseGoesParentsFirstAndSurvivesEdits) {
  const Node root = scene.add({.name = "r"});
  const Node late = scene.add({.name = "b"});
  const Node first = scene.add({.name = "a", .parent = root});
  const Node doomed = scene.add({.name = "x", .parent = root});
  const Node deep = scene.add({.name = "b", .parent = first});
  late.set_parent(root);
  EXPECT_EQ(root.find("b"), deep);
  EXPECT_EQ(scene.find("b"), late);
  EXPECT_FALSE(first.find("x") || scene.find("y"));
  std::string order;
  root.traverse([&](Node node) {
    order += node.name();
    node.set_name("seen");
    scene.add({.name = "new", .parent = node});
    if (node == first) {
      scene.remove(doomed);
    }
  });
  EXPECT_EQ(order, "rabb");
  EXPECT_EQ(scene.find("seen"), root);
}

TEST_F(Hierarchy, RemovingManyTakesNestedNodesAndChecksFirst) {
  const Node root = scene.add();
  const Node child = add_box({}, root);
  EXPECT_TRUE(is_stale([&] { scene.remove(std::vector{root, Node{}}); }, "nodes[1]"));
  EXPECT_TRUE(child.alive());
  scene.remove(std::vector{root, child, root});
  EXPECT_EQ(scene.node_count(), 0);
}

class DeepChain : public SceneTest, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(AddedOrLinkedDownOrUp, DeepChain, testing::Range(0, 3));

TEST_P(DeepChain, OfAHundredThousandWorks) {
  constexpr int depth = 100'000;
  std::vector<Node> chain;
  for (int count = 0; count < depth; ++count) {
    chain.push_back(scene.add({.position = {1, 0, 0}, .parent = GetParam() == 0 && count > 0 ? chain.back() : Node{}}));
    if (count > 0 && GetParam() == 1) {
      chain.back().set_parent(chain[count - 1]);
    } else if (count > 0 && GetParam() == 2) {
      chain[count - 1].set_parent(chain.back());
    }
  }
  if (GetParam() == 2) {
    std::ranges::reverse(chain);
  }
  EXPECT_EQ(chain.back().world_position().x, depth);
  EXPECT_TRUE(refuses([&] { chain.front().set_parent(chain.back()); }, "ancestor"));
  for (int index = 0; index < depth; index += 100) {
    chain[index].translate({0, 1, 0});
  }
  for (int index = 0; index < depth; ++index) {
    ASSERT_EQ(chain[index].world_position().y, (index / 100) + 1);
  }
  scene.remove(chain.front());
  EXPECT_EQ(scene.node_count(), 0);
}

/// A scene as a plain tree of matrices, and as a reader sees it who copies only what is marked.
class RandomEdits : public SceneTest, public testing::WithParamInterface<int> {
 protected:
  struct Naive {
    DMat4 local{1};
    Node parent;
    std::vector<Node> children;
    bool visible = true;
  };
  struct Copy {
    DVec3 position{0};
    Mat3 basis{1};
    std::tuple<std::uint16_t, std::uint32_t, std::uint32_t, Color> state;
  };
  struct Reader {
    std::shared_ptr<detail::Changes> changes;
    std::map<std::uint32_t, Copy> slots;
    std::map<std::uint32_t, std::pair<detail::AppearanceKey, std::uint32_t>> appearances;
  };

  DMat4 world(Node node) {
    DMat4 matrix{1};
    for (; node; node = naive[node].parent) {
      matrix = naive[node].local * matrix;
    }
    return matrix;
  }
  template <class Test>
  bool it_or_an_ancestor(Node node, const Test& test) {
    while (node && !test(node)) {
      node = naive[node].parent;
    }
    return bool{node};
  }
  void move(Node node, Node parent) {
    std::erase(naive[naive[node].parent].children, node);
    naive[node].parent = parent;
    naive[parent].children.push_back(node);
  }
  DMat4 pose(Node node) {
    const DVec3 position = dice.point(2);
    const Quat rotation = dice.rotation();
    const Vec3 scale = deep() ? Vec3{1, dice.scale().y < 0 ? -1 : 1, 1} : dice.scale();
    node.set_position(position);
    node.set_rotation(rotation);
    node.set_scale(scale);
    DMat4 matrix{glm::mat3_cast(rotation) * Mat3{scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z}};
    matrix[3] = {position, 1};
    return matrix;
  }
  static bool deep() { return GetParam() % 2 == 1; }

  void add(Node parent) {
    const Node node = add_box({}, parent);
    move(node, parent);
    naive[node].local = pose(node);
    living.push_back(node);
  }
  void reparent(Node node, Node parent, Keep keep) {
    if (it_or_an_ancestor(parent, [&](Node above) { return above == node; })) {
      EXPECT_TRUE(refuses([&] { node.set_parent(parent, keep); }, "ancestor"));
    } else if (parent != naive[node].parent) {
      node.set_parent(parent, keep);
      if (keep == Keep::world_pose) {
        naive[node].local = glm::inverse(world(parent)) * world(node);
      }
      move(node, parent);
    }
  }
  void remove(Node node) {
    scene.remove(node);
    std::erase(naive[naive[node].parent].children, node);
    std::erase_if(living, [&](Node other) {
      const bool below = it_or_an_ancestor(other, [&](Node above) { return above == node; });
      EXPECT_EQ(other.alive(), !below);
      return below;
    });
  }
  void edit() {
    while (living.size() < 80) {
      add(living.empty() ? Node{} : deep() ? living.back() : dice.one_of(living));
    }
    const Node node = dice.one_of(living);
    const Node other = dice.below(5) == 0 ? Node{} : dice.one_of(living);
    switch (dice.below(9)) {
      case 0:
        return reparent(node, other, dice.below(2) == 0 ? Keep::world_pose : Keep::local_pose);
      case 1:
        return remove(node);
      case 2:
        return node.set_visible(naive[node].visible = dice.below(3) != 0);
      case 3:
        return node.set_parts(std::vector<Part>(dice.below(4), {box}));
      case 4:
        return node.set_opacity(dice.below(2) == 0 ? 1 : 0.5F, Reach::subtree);
      case 5:
        return node.set_label(static_cast<std::uint32_t>(dice.below(9)));
      case 6:
        naive[node].local[3] = {dice.point(2), 1};
        return scene.set_positions({&node, 1}, std::vector<DVec3>{naive[node].local[3]});
      default:
        naive[node].local = pose(node);
    }
  }

  void check(Node node) {
    ASSERT_TRUE(same_matrix(node.world_from_local(), world(node), 5e-3));
    ASSERT_EQ(node.visible_in_world(), !it_or_an_ancestor(node, [&](Node above) { return !naive[above].visible; }));
    ASSERT_EQ(node.parent(), naive[node].parent);
    ASSERT_EQ(node.children(), naive[node].children);
  }

  auto state_of(std::uint32_t slot) {
    const detail::NodeTable& nodes = state.nodes;
    const int drawn_by = detail::flag::alive | detail::flag::hidden_in_world | detail::flag::mirrored;
    return std::tuple{static_cast<std::uint16_t>(nodes.cores[slot].flags & drawn_by), nodes.appearances[slot],
                      nodes.labels[nodes.owner(slot)], nodes.colors[nodes.owner(slot)]};
  }
  void catch_up(Reader& reader) {
    state.publish();
    const detail::NodeTable& nodes = state.nodes;
    reader.changes->positions.for_each(
        [&](std::uint32_t slot) { reader.slots[slot].position = nodes.world_position(slot); });
    reader.changes->bases.for_each([&](std::uint32_t slot) { reader.slots[slot].basis = nodes.world_basis(slot); });
    reader.changes->states.for_each([&](std::uint32_t slot) { reader.slots[slot].state = state_of(slot); });
    reader.changes->appearances.for_each([&](std::uint32_t index) {
      reader.appearances.erase(index);
      if (const detail::Appearance* appearance = state.appearances.find(index)) {
        reader.appearances[index] = {appearance->key, appearance->capacity};
      }
    });
    reader.changes->clear();

    ASSERT_EQ(reader.appearances.size(), state.appearances.count());
    for (std::uint32_t slot = 0; slot < nodes.size(); ++slot) {
      const Copy& copy = reader.slots[slot];
      ASSERT_TRUE(copy.state == state_of(slot)) << "slot " << slot;
      if (nodes.appearances[slot] != detail::none) {
        const Node owner = scene.node_with_id(nodes.owner(slot) + 1);
        const auto& [key, capacity] = reader.appearances.at(nodes.appearances[slot]);
        ASSERT_EQ(detail::matrix_of(copy.basis, copy.position), owner.world_from_local());
        ASSERT_EQ(nodes.has(slot, detail::flag::hidden_in_world), !owner.visible_in_world());
        ASSERT_EQ(key.mirrored, glm::determinant(world(owner)) < 0);
        ASSERT_EQ(key.translucent, owner.opacity() < 1);
        ASSERT_GE(capacity, state.appearances[nodes.appearances[slot]].users);
      }
    }
  }

  Dice dice{static_cast<std::uint32_t>(GetParam())};
  std::map<Node, Naive> naive;
  std::vector<Node> living;
};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0, 8));

TEST_P(RandomEdits, MatchANaiveTreeAndReachReadersAtAnyPace) {
  Reader eager{state.subscribe()};
  Reader late;
  for (int step = 1; step <= 600 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    edit();
    if (!living.empty() && dice.below(2) == 0) {
      check(dice.one_of(living));
    }
    if (step % 7 == 0) {
      catch_up(eager);
    }
    if (step % 100 == 50) {
      late.changes = late.changes ? late.changes : state.subscribe();
    } else if (step % 100 == 0) {
      catch_up(late);
      std::ranges::for_each(living, [&](Node node) { check(node); });
    }
    ASSERT_EQ(scene.node_count(), living.size());
  }
}

TEST_P(RandomEdits, BelowAMovingParentOfManyMatchTooThoughItsChildrenRide) {
  Reader eager{state.subscribe()};
  Reader late{state.subscribe()};
  Node hub;
  int rides = 0;
  for (int step = 1; step <= 60 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    if (!hub.alive()) {
      add({});
      add(living.back());
      hub = living.back();
    }
    while (naive[hub].children.size() < 300) {
      add(hub);
    }
    const Node moved = dice.below(3) == 0 && naive[hub].parent ? naive[hub].parent : hub;
    moved.translate(dice.point(1));
    moved.rotate_y(dice.below(2) == 0 ? 0 : 0.3F);
    naive[moved].local = moved.parent_from_local();
    if (step % 12 == 0) {
      naive[hub].local = pose(hub);
      hub.set_visible(naive[hub].visible = dice.below(2) == 0);
    }
    for (int count = 0; count < 6; ++count) {
      edit();
      check(dice.one_of(living));
    }
    catch_up(eager);
    state.nodes.riders.for_each([&](std::uint32_t) { ++rides; });
    if (step % 15 == 0) {
      catch_up(late);
      std::ranges::for_each(living, [&](Node node) { check(node); });
    }
  }
  EXPECT_GT(rides, 60 * 100);
}

TEST_F(SceneTest, EachLinkOfAChainCanBeMovedAndReadInTurnWithoutResolvingThoseBelow) {
  std::vector<Node> chain{scene.add()};
  while (chain.size() < 20'000) {
    chain.push_back(scene.add({.parent = chain.back()}));
  }
  const auto changes = state.subscribe();
  for (std::size_t index = 0; index < chain.size(); ++index) {
    chain[index].set_position({1, 0, 0});
    ASSERT_EQ(chain[index].world_position().x, index + 1);
  }
  for (std::size_t index = chain.size(); index-- > 0;) {
    chain[index].set_position({1, 2, 0});
    ASSERT_EQ(chain[index].world_position(), DVec3(index + 1, 2, 0));
  }
  EXPECT_FALSE(state.pending.positions.contains(chain.back().id() - 1));
  chain[100].set_parent(chain[50]);
  EXPECT_EQ(chain.back().world_position(), DVec3(19'951, 39'902, 0));
  state.publish();
  EXPECT_EQ(state.nodes.world_position(chain.back().id() - 1), DVec3(19'951, 39'902, 0));
}

}  // namespace
}  // namespace myriad::test
