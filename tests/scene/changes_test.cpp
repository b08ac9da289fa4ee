#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Marks = std::vector<std::uint32_t>;

Marks marks(const detail::DirtySet& set) {
  Marks indices;
  set.for_each([&](std::uint32_t index) { indices.push_back(index); });
  return indices;
}

class Changes : public SceneTest {
 protected:
  template <class Edit>
  detail::Changes after(const Edit& edit) {
    const auto changes = state.subscribe();
    changes->clear();
    edit();
    state.publish();
    return *changes;
  }
};

TEST(DirtySet, MergesAndClearsAcrossChunks) {
  detail::DirtySet set;
  detail::DirtySet other;
  set.mark_first(2);
  other.mark(256);
  other.mark(100'000);
  other.mark_shared(1, 0b101);
  set.merge(other);
  set.unmark(1);
  EXPECT_EQ(marks(set), (Marks{0, 64, 66, 256, 100'000}));
  set.clear();
  EXPECT_FALSE(set.any() || set.contains(256) || set.touches(1));
  set.mark_first(320);
  EXPECT_EQ(marks(set).size(), 320);
}

TEST_F(Changes, StillSceneMarksNothing) {
  add_box({}, add_box());
  EXPECT_FALSE(after([&] { return scene.bounds(); }).any());
}

TEST_F(Changes, OnlyWhatReallyChangedIsMarked) {
  const Node root = scene.add();
  add_box({0, 0, 0}, root);
  const Node offset = add_box({1, 0, 0}, root);
  const detail::Changes turned = after([&] { root.rotate_y(1); });
  EXPECT_EQ(marks(turned.positions), Marks{2});
  EXPECT_EQ(marks(turned.bases), (Marks{0, 1, 2}));
  const detail::Changes moved = after([&] { root.translate({1, 0, 0}); });
  EXPECT_EQ(marks(moved.positions), (Marks{0, 1, 2}));
  EXPECT_FALSE(moved.bases.any() || moved.states.any() || moved.appearances.any());
  EXPECT_FALSE(after([&] { offset.set_position({1, 0, 0}); }).any());
}

TEST_F(Changes, OwnersStateReachesItsExtraParts) {
  const Node node = add_box();
  add_box({}, node);
  node.add_part({box});
  EXPECT_EQ(marks(after([&] { node.set_layers(2); }).states), (Marks{0, 2}));
  EXPECT_EQ(marks(after([&] { node.set_detail_pinned(true); }).states), (Marks{0, 2}));
  node.set_color(Color::black());
  EXPECT_EQ(marks(after([&] { scene.set_colors({&node, 1}, std::vector{Color{}}); }).states), (Marks{0, 2}));
}

TEST_F(Changes, AppearanceIsMarkedWhenItDoublesOrItsCustomisationChanges) {
  const Node node = add_box();
  add_box();
  EXPECT_EQ(marks(after([&] { add_box(); }).appearances), Marks{0});
  EXPECT_FALSE(after([&] { add_box(); }).appearances.any());
  node.set_material_override({.metallic = 1});
  EXPECT_EQ(marks(after([&] { node.set_material_override({.metallic = 0}); }).appearances), Marks{1});
}

TEST_F(Changes, AssetsAndLightsAreMarkedAndNoObjectIs) {
  const Node node = add_box();
  const Texture texture = scene.add_texture(Image::filled({1, 1}));
  const LevelGroup levels = scene.add_levels({{{box}}});
  const detail::Changes changes = after([&] {
    box.set(shapes::sphere());
    paint.set({.roughness = 1});
    texture.set(Image::filled({2, 2}));
    scene.remove(levels);
    node.set_light(PointLight{});
  });
  for (const auto* set : {&changes.meshes, &changes.materials, &changes.textures, &changes.level_groups}) {
    EXPECT_EQ(marks(*set), Marks{0});
  }
  EXPECT_TRUE(changes.lights && !changes.states.any());
  EXPECT_TRUE(after([&] { scene.remove(node); }).lights);
}

TEST_F(Changes, RangeUpdatesAreListedUntilTheyAreTooMany) {
  const std::vector<Vec3> two(2, Vec3{9});
  const detail::Changes few = after([&] {
    box.update_vertices({.first = 4, .positions = two});
    box.update_vertices({.first = 6, .normals = two});
    box.update_indices(3, Marks{0, 1, 2});
  });
  ASSERT_EQ(few.mesh_edits.size(), 2);
  EXPECT_EQ(std::pair(few.mesh_edits[0].first, few.mesh_edits[0].count), std::pair(4U, 4U));
  EXPECT_EQ(few.mesh_edits[1].kind, detail::MeshEdit::Kind::indices);
  EXPECT_TRUE(few.mesh_details.contains(0) && !few.meshes.any());

  const detail::Changes many = after([&] {
    for (std::size_t count = 0; count < 10'000; ++count) {
      box.update_vertices({.first = count % 2 * 10, .positions = two});
      state.publish();
    }
  });
  EXPECT_TRUE(many.mesh_edits.empty() && many.meshes.contains(0));
}

TEST_F(Changes, ReplacedMeshLeavesNoRangePastItsEnd) {
  const detail::Changes changes = after([&] {
    box.update_indices(30, Marks{0});
    state.publish();
    box.update_indices(33, Marks{0});
    box.set({});
  });
  EXPECT_TRUE(changes.mesh_edits.empty());
}

TEST_F(Changes, ClearDropsOlderMarksAndKeepsNewerOnes) {
  const detail::Changes changes = after([&] {
    add_box({}, add_box());
    state.publish();
    scene.clear();
    scene.add();
  });
  EXPECT_TRUE(changes.cleared);
  EXPECT_EQ(marks(changes.states), Marks{0});
  EXPECT_FALSE(changes.appearances.any());
}

using Bulk = SceneTest;

/// Enough for several threads: a root with a wide level of children, and as many plain objects.
std::vector<Node> crowd(Scene& scene) {
  const Mesh box = scene.add_mesh(shapes::box());
  const Node root = scene.add({.rotation = quarter_turn_y});
  std::vector<Node> nodes;
  nodes.reserve(20'000);
  for (int index = 0; index < 20'000; ++index) {
    nodes.push_back(scene.add({.mesh = box, .position = {index, 0, 0}, .parent = index % 2 == 0 ? Node{} : root}));
  }
  return nodes;
}

TEST_F(Bulk, EditsSeeCurrentValuesAndMarkOnlyWhatTheyChange) {
  const std::vector<Node> nodes = crowd(scene);
  const auto changes = state.subscribe();
  changes->clear();
  scene.edit_positions(nodes, [](std::size_t first, std::span<DVec3> positions) {
    for (std::size_t k = 0; k < positions.size(); ++k) {
      positions[k].y = (first + k) % 5 == 1 ? positions[k].x : 0;
    }
  });
  state.publish();
  EXPECT_EQ(marks(changes->positions).size(), 4000);
  EXPECT_EQ(nodes[19'996].world_position(), DVec3(19'996, 19'996, 0));
  EXPECT_TRUE(close_to(nodes[1].world_position(), {0, 1, -1}));
}

TEST_F(Bulk, SettersMatchThePlainOnesOnAnyRunner) {
  Scene serial{{.jobs = serial_jobs()}};
  Scene plain;
  const std::array<std::vector<Node>, 3> nodes{crowd(scene), crowd(serial), crowd(plain)};
  Dice dice{4};
  for (int round = 0; round < 2; ++round) {  // the second finds the lazy columns in place
    std::vector<Vec3> positions, scales;
    std::vector<Quat> rotations;
    std::vector<Color> colors;
    for (const Node node : nodes[2]) {
      node.set_position(positions.emplace_back(dice.point(9)));
      node.set_rotation(rotations.emplace_back(dice.rotation() * 2.0F));
      node.set_scale(scales.emplace_back(dice.scale()));
      node.set_color(colors.emplace_back(Color{static_cast<float>(round), 0, 0, dice.below(3) == 0 ? 0.5F : 1}));
    }
    for (int index = 0; index < 2; ++index) {
      Scene& edited = index == 0 ? scene : serial;
      edited.edit_poses(nodes[index], [&](std::size_t first, std::span<Pose> poses) {
        for (Pose& pose : poses) {
          pose.scale = scales[first++];
        }
      });
      edited.set_poses(nodes[index], positions, rotations);
      edited.set_colors(nodes[index], colors);
      EXPECT_EQ(edited.bounds(), plain.bounds());
    }
    EXPECT_EQ(state.nodes.appearances, detail::Access::state(serial).nodes.appearances);
    for (std::size_t index = 0; index < nodes[0].size(); ++index) {
      ASSERT_EQ(nodes[0][index].world_from_local(), nodes[2][index].world_from_local());
      ASSERT_EQ(nodes[0][index].color(), colors[index]);
      ASSERT_EQ(key_of(nodes[0][index]).mirrored, scales[index].y < 0);
      ASSERT_EQ(key_of(nodes[0][index]).translucent, colors[index].a < 1);
    }
  }
}

TEST_F(Bulk, BadInputIsNamedAndSettersThenChangeNothing) {
  const std::vector<Node> nodes = crowd(scene);
  std::vector<DVec3> positions(nodes.size(), DVec3{7});
  positions[15'000].z = not_a_number;
  EXPECT_TRUE(refuses([&] { scene.set_positions(nodes, positions); }, "nodes[15000]: position"));
  EXPECT_TRUE(refuses([&] { scene.set_poses(nodes, positions, {}); }, "0 rotations for 20000 nodes"));
  EXPECT_EQ(nodes[0].position(), DVec3{0});
  const auto spoil = [](std::size_t, std::span<Pose> poses) { poses[3].rotation = Quat::wxyz(0, 0, 0, 0); };
  EXPECT_TRUE(refuses([&] { scene.edit_poses(nodes, spoil); }, "nodes[3]: the rotation"));
  EXPECT_THROW(scene.edit_positions(nodes, [](std::size_t, std::span<DVec3>) { throw std::range_error{"mine"}; }),
               std::range_error);
  scene.remove(nodes[9000]);
  EXPECT_TRUE(is_stale([&] { scene.edit_positions(nodes, [](std::size_t, std::span<DVec3>) {}); }, "nodes[9000]"));
}

}  // namespace
}  // namespace myriad::test
