#include <unordered_set>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Handles = SceneTest;
using Poses = SceneTest;
using Parts = SceneTest;
using Properties = SceneTest;

TEST_F(Handles, StaleOnesNameTheirKindIndexAndCause) {
  add_box();
  const Node node = add_box();
  scene.remove(node);
  scene.remove(paint);
  EXPECT_TRUE(node);
  EXPECT_FALSE(node.alive());
  EXPECT_TRUE(is_stale([&] { node.set_position({}); }, "node at index 1 was removed"));
  EXPECT_TRUE(is_stale([&] { scene.remove(node); }, "node at index 1 was removed"));
  EXPECT_TRUE(is_stale([&] { return paint.desc(); }, "material at index 0 was removed"));
  EXPECT_TRUE(is_stale([] { return Mesh{}.name(); }, "mesh handle is empty"));
  EXPECT_FALSE(Node{}.alive());
}

TEST_F(Handles, ThoseOfAnotherSceneAreRefused) {
  Scene other;
  const Node stranger = other.add();
  const Mesh other_box = other.add_mesh(shapes::box());
  const Node node = add_box();
  EXPECT_TRUE(is_stale([&] { return scene.add({.mesh = other_box}); }, "mesh at index 0 belongs to another scene"));
  EXPECT_TRUE(is_stale([&] { node.set_parent(stranger); }, "another scene"));
  EXPECT_TRUE(is_stale([&] { scene.remove(stranger); }, "another scene"));
  EXPECT_EQ(scene.node_count(), 1);
}

TEST_F(Handles, FollowAMovedSceneAndOutliveIt) {
  const Node node = add_box({1, 2, 3});
  {
    const Scene moved = std::move(scene);
    EXPECT_EQ(node.position(), DVec3(1, 2, 3));
    EXPECT_TRUE(refuses([&] { return scene.add(); }, "moved from"));
  }
  EXPECT_TRUE(is_stale([&] { return node.position(); }, "outlived its scene"));
  for (std::uint32_t count = 0; count <= detail::scene_table_size; ++count) {
    Scene successor;
    successor.add();
    ASSERT_FALSE(node.alive());
  }
}

TEST_F(Handles, StayStaleWhenTheirSlotIsReusedAndAcrossClear) {
  const Node first = add_box();
  const Node second = add_box();
  scene.remove(first);
  scene.remove(second);
  const Node third = add_box();
  EXPECT_EQ(third.id(), 2);
  EXPECT_EQ(scene.node_with_id(2), third);
  EXPECT_FALSE(second.alive() || scene.node_with_id(1) || scene.node_with_id(0) || scene.node_with_id(3));
  scene.clear();
  EXPECT_TRUE(scene.meshes().empty());
  scene.add_mesh(shapes::box());
  const Node fourth = scene.add();
  scene.add();
  EXPECT_EQ(fourth.id(), 1);
  EXPECT_FALSE(first.alive() || third.alive() || box.alive());
  EXPECT_EQ((std::unordered_set{first, second, third, fourth, first}.size()), 4);
}

TEST_F(Handles, ReusedSlotInheritsNothing) {
  const Node old = scene.add({.name = "old",
                              .mesh = box,
                              .rotation = quarter_turn_y,
                              .scale = {-2, 2, 2},
                              .color = Color::black(),
                              .visible = false,
                              .layers = 4,
                              .label = 9});
  old.set_light(PointLight{});
  old.set_lens(PerspectiveLens{});
  old.set_occluder(box.bounds());
  old.set_material_override({.metallic = 1});
  old.set_never_culled(true);
  scene.remove(old);
  const Node node = scene.add();
  EXPECT_EQ(node.id(), 1);
  EXPECT_EQ(node.parent_from_local(), DMat4{1});
  EXPECT_TRUE(node.name().empty() && node.parts().empty() && node.visible_in_world());
  EXPECT_FALSE(node.light() || node.lens() || node.occluder() || node.never_culled());
  EXPECT_EQ(node.material_override(), MaterialOverride{});
  EXPECT_EQ(node.color(), Color{});
  EXPECT_EQ(node.layers(), default_layer);
  EXPECT_EQ(node.label(), 0);
}

TEST_F(Poses, PlainObjectTouchesNoLazyColumn) {
  add_box({1, 2, 3}).set_position({4, 5, 6});
  const detail::NodeTable& nodes = state.nodes;
  EXPECT_EQ(nodes.rotations.size() + nodes.scales.size() + nodes.shears.size() + nodes.links.size() +
                nodes.child_world_bases.size() + nodes.colors.size() + nodes.layers.size() + nodes.labels.size() +
                nodes.names.size() + nodes.customisations.size(),
            0);
}

TEST_F(Poses, ScaleThenRotationThenPosition) {
  const Node node = scene.add({.position = {1, 2, 3}, .rotation = quarter_turn_y * 5.0F, .scale = {2, 3, 4}});
  EXPECT_TRUE(same_matrix(node.parent_from_local(), {{0, 0, -2, 0}, {0, 3, 0, 0}, {4, 0, 0, 0}, {1, 2, 3, 1}}));
  node.translate({1, 0, 0});
  node.rotate_x(degrees(90));
  EXPECT_TRUE(same_matrix(node.world_from_local(), {{0, 0, -2, 0}, {3, 0, 0, 0}, {0, -4, 0, 0}, {2, 2, 3, 1}}));
}

TEST_F(Poses, EulerAnglesTurnAboutFixedXThenYThenZ) {
  const Node node = scene.add();
  node.rotate_z(0.3F);
  node.rotate_y(0.2F);
  node.rotate_x(0.1F);
  EXPECT_TRUE(close_to(node.euler(), {0.1, 0.2, 0.3}));
  node.set_euler({0, degrees(90), 0});
  EXPECT_TRUE(close_to(node.rotation() * Vec3{1, 0, 0}, {0, 0, -1}));
}

TEST_F(Poses, BadValuesAreRefusedAndChangeNothing) {
  const Node node = add_box({1, 2, 3});
  const DMat4 before = node.parent_from_local();
  DMat4 projective{1};
  projective[2][3] = -1;
  DMat4 huge{1};
  huge[0][0] = 1e200;
  EXPECT_TRUE(refuses([&] { node.set_position({0, not_a_number, 0}); }, "position"));
  EXPECT_TRUE(refuses([&] { node.set_scale({1, 1, no_far_plane}); }, "scale"));
  EXPECT_TRUE(refuses([&] { node.set_rotation(Quat::wxyz(0, 0, 0, 0)); }, "rotation"));
  EXPECT_TRUE(refuses([&] { node.rotate_y(not_a_number); }, "rotation"));
  EXPECT_TRUE(refuses([&] { node.look_at(DVec3{not_a_number}); }, "target"));
  EXPECT_TRUE(refuses([&] { node.set_matrix(projective); }, "not affine"));
  EXPECT_TRUE(refuses([&] { node.set_matrix(huge); }, "scale"));
  EXPECT_TRUE(refuses([&] { return scene.add({.position = DVec3{not_a_number}}); }, "not finite"));
  EXPECT_TRUE(refuses([] { return Scene{{.metres_per_unit = 0}}; }, "metres_per_unit"));
  EXPECT_EQ(node.parent_from_local(), before);
  EXPECT_EQ(scene.node_count(), 1);
}

TEST_F(Poses, AnyAffineMatrixComesBack) {
  Dice dice{1};
  const Node node = scene.add();
  for (int round = 0; round < 2000; ++round) {
    DMat4 matrix{glm::dmat3{dice.point(3), dice.point(3), dice.point(3)}};
    matrix[3] = {dice.point(1e7), 1};
    for (int flattened = round % 4; flattened > 0; --flattened) {
      const auto column = [&] { return static_cast<int>(dice.below(3)); };
      const glm::dvec4 parallel = matrix[column()] * (dice.below(2) == 0 ? 0.0 : -0.7);
      matrix[column()] = parallel;
    }
    node.set_matrix(matrix);
    ASSERT_TRUE(same_matrix(node.parent_from_local(), matrix)) << "round " << round;
  }
}

TEST_F(Poses, MirrorMatrixNeedsNoRotation) {
  const Node node = add_box();
  for (int axis = 0; axis < 3; ++axis) {
    DMat4 mirror{1};
    mirror[axis][axis] = -2;
    node.set_matrix(mirror);
    EXPECT_EQ(node.scale()[axis], -2);
    EXPECT_EQ(node.rotation(), no_rotation);
    EXPECT_TRUE(key_of(node).mirrored);
  }
}

TEST_F(Poses, CopiesKeepRealShearAndDropRoundingNoise) {
  Dice dice{2};
  std::vector<Mat4> matrices;
  matrices.reserve(3000);
  for (int count = 0; count < 3000; ++count) {
    matrices.emplace_back(detail::basis_of(dice.rotation(), dice.scale(), Vec3{0}));
  }
  const std::vector<Node> copies = scene.add_copies({.mesh = box, .label = 7}, matrices);
  EXPECT_EQ(state.nodes.shears.size(), 0);
  EXPECT_TRUE(same_matrix(copies.back().world_from_local(), matrices.back()));
  EXPECT_EQ(copies.back().label(), 7);

  std::vector<DMat4> sheared(2, DMat4{1});
  sheared[0][1][0] = 2;
  const Node leaning = scene.add_copies({.mesh = box}, sheared).front();
  EXPECT_TRUE(spans(leaning.world_bounds(), {-1.5, -0.5, -0.5}, {1.5, 0.5, 0.5}));
  leaning.set_scale({1, 1, 1});
  EXPECT_EQ(leaning.parent_from_local(), DMat4{1});

  sheared[1][3][0] = not_a_number;
  EXPECT_TRUE(refuses([&] { return scene.add_copies({}, sheared); }, "parent_from_local[1]"));
  EXPECT_EQ(scene.node_count(), 3002);
}

TEST_F(Parts, ExtraOnesAreNoNodes) {
  const Mesh ball = scene.add_mesh(shapes::sphere({.radius = 2}));
  const Node node = add_box({10, 0, 0});
  const Node child = scene.add({.parent = node});
  node.add_part({.mesh = ball});
  node.add_part({.mesh = box});
  EXPECT_EQ(node.parts(), (std::vector<Part>{{box, paint}, {ball}, {box}}));
  EXPECT_EQ(node.children(), std::vector{child});
  EXPECT_EQ(scene.nodes(), (std::vector{node, child}));
  EXPECT_EQ(scene.node_count(), 2);
  EXPECT_FALSE(scene.node_with_id(3));
  EXPECT_TRUE(spans(node.world_bounds(), {8, -2, -2}, {12, 2, 2}));

  node.set_material(paint);
  EXPECT_EQ(paint.usage().users, 3);
  node.set_parts({{ball}});
  EXPECT_EQ(node.parts(), std::vector<Part>{{ball}});
  EXPECT_EQ(box.usage().users + paint.usage().users, 0);
  node.set_parts({});
  EXPECT_FALSE(node.mesh());
  EXPECT_EQ(state.appearances.count(), 0);
}

TEST_F(Parts, ChangingTheMeshKeepsTheMaterial) {
  const LevelGroup levels = scene.add_levels({{{box}}});
  const Node node = add_box();
  node.set_levels(levels);
  EXPECT_EQ(node.levels(), levels);
  EXPECT_EQ(node.parts(), (std::vector<Part>{{{}, paint, levels}}));
  node.set_mesh(box);
  EXPECT_EQ(node.mesh(), box);
  EXPECT_EQ(node.material(), paint);
  EXPECT_TRUE(refuses([&] { node.set_parts({{box}, {box, {}, levels}}); }, "parts[1]: a part has a mesh or levels"));
  EXPECT_TRUE(refuses([&] { node.add_part({}); }, "needs a mesh"));
  EXPECT_TRUE(refuses([&] { return scene.add({.material = paint}); }, "no mesh"));
  EXPECT_EQ(node.parts(), (std::vector<Part>{{box, paint}}));
}

TEST_F(Parts, LikeOnesShareAnAppearanceThatGoesWithItsLastUser) {
  const std::vector nodes{add_box(), add_box(), add_box()};
  EXPECT_EQ(state.appearances.count(), 1);
  EXPECT_EQ(box.usage().users, 3);
  EXPECT_EQ(box.usage().capacity, 4);
  nodes[0].set_scale({1, -1, 1});
  nodes[1].set_opacity(0.5F);
  EXPECT_TRUE(key_of(nodes[0]).mirrored && key_of(nodes[1]).translucent);
  EXPECT_EQ(state.appearances.count(), 3);
  nodes[0].set_scale({-1, -1, 1});
  nodes[1].set_color(Color::black());
  EXPECT_EQ(state.appearances.count(), 1);
  scene.remove(nodes);
  EXPECT_EQ(state.appearances.count(), 0);
  EXPECT_EQ(paint.usage().users, 0);
}

TEST_F(Parts, ManyAppearancesAreFoundAgainAfterRemovals) {
  std::vector<Node> nodes;
  nodes.reserve(3000);
  for (int count = 0; count < 3000; ++count) {
    nodes.push_back(scene.add({.mesh = box, .material = scene.add_material()}));
  }
  for (std::size_t index = 0; index < nodes.size(); index += 2) {
    scene.remove(nodes[index]);
  }
  for (const Node node : scene.nodes()) {
    scene.add({.mesh = box, .material = node.material()});
  }
  EXPECT_EQ(state.appearances.count(), 1500);
}

TEST_F(Properties, OverrideTouchesOneObjectAndLeavesNoTrace) {
  const Node node = add_box();
  const Node other = add_box();
  const Bounds roomy{DVec3{-9}, DVec3{9}};
  node.set_material_override({.cull = CullMode::none});
  node.set_custom_bounds(roomy);
  EXPECT_EQ(node.material_override().cull, CullMode::none);
  EXPECT_EQ(other.material_override(), MaterialOverride{});
  EXPECT_EQ(state.local_bounds(key_of(node)), roomy);
  EXPECT_EQ(node.world_bounds(), box.bounds());
  node.set_material_override({});
  EXPECT_EQ(node.custom_bounds(), roomy);
  node.set_custom_bounds({});
  EXPECT_EQ(state.customisations.count(), 0);
  EXPECT_EQ(key_of(node), key_of(other));
}

TEST_F(Properties, SettersReachTheSubtreeOnlyWhenAsked) {
  const Node root = scene.add();
  const Node leaf = add_box({}, scene.add({.parent = root}));
  const Node outsider = add_box();
  leaf.set_color({1, 0, 0, 1});
  root.set_label(3);
  EXPECT_EQ(leaf.label(), 0);
  root.set_label(5, Reach::subtree);
  root.set_layers(6, Reach::subtree);
  root.set_opacity(0.25F, Reach::subtree);
  root.set_never_culled(true, Reach::subtree);
  root.set_detail_pinned(true, Reach::subtree);
  root.set_material({}, Reach::subtree);
  root.set_material_override({.roughness = 1}, Reach::subtree);
  EXPECT_EQ(leaf.label(), 5);
  EXPECT_EQ(leaf.layers(), 6);
  EXPECT_EQ(leaf.color(), (Color{1, 0, 0, 0.25F}));
  EXPECT_EQ(leaf.material_override().roughness, 1);
  EXPECT_TRUE(leaf.never_culled() && leaf.detail_pinned() && !leaf.material() && root.parts().empty());
  EXPECT_TRUE(outsider.label() == 0 && outsider.opacity() == 1 && !outsider.never_culled());
}

TEST_F(Properties, LightsAndLensesSitOnNodes) {
  const Node node = scene.add({.position = {0, 0, 7}});
  node.set_light(SpotLight{.outer_angle = degrees(90)});
  node.set_lens(OrthographicLens{.height = 5});
  EXPECT_EQ(node.light(), Light{SpotLight{.outer_angle = degrees(90)}});
  ASSERT_EQ(scene.cameras().size(), 1);
  EXPECT_EQ(scene.cameras()[0].world_from_view()[3].z, 7);
  EXPECT_EQ(std::get<OrthographicLens>(scene.cameras()[0].lens).height, 5);
  node.set_light({});
  node.set_lens({});
  EXPECT_TRUE(scene.cameras().empty() && !node.light());
}

TEST_F(Properties, ValuesOutOfRangeAreRefusedByName) {
  const Node node = add_box();
  EXPECT_TRUE(refuses([&] { node.set_opacity(1.5F); }, "opacity is 1.5"));
  EXPECT_TRUE(refuses([&] { node.set_color({-1, 0, 0, 1}); }, "color"));
  EXPECT_TRUE(refuses([&] { node.set_material_override({.metallic = 2}); }, "metallic"));
  EXPECT_TRUE(refuses([&] { node.set_custom_bounds(Bounds{}); }, "not empty"));
  EXPECT_TRUE(refuses([&] { node.set_occluder(Bounds{}); }, "occluder"));
  EXPECT_TRUE(refuses([&] { node.set_light(DirectionalLight{.toward_light = Vec3{0}}); }, "toward_light"));
  EXPECT_TRUE(refuses([&] { node.set_light(PointLight{.intensity = -1}); }, "intensity"));
  EXPECT_TRUE(refuses([&] { node.set_light(SpotLight{.inner_angle = 1}); }, "inner_angle"));
  EXPECT_TRUE(refuses([&] { node.set_lens(PerspectiveLens{.near_plane = 0}); }, "near"));
  EXPECT_TRUE(refuses([&] { scene.set_ambient(Color::grey(-1)); }, "ambient"));
  EXPECT_EQ(scene.ambient(), Color::grey(0.2F));
}

}  // namespace
}  // namespace myriad::test
