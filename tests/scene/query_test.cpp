#include <algorithm>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Rays = SceneTest;
using Volumes = SceneTest;

const Ray down_z{{0.1, 0.2, 10}, {0, 0, -5}};

TEST_F(Rays, HitGivesNodeDistancePointNormalPartAndTriangle) {
  EXPECT_FALSE(scene.cast_ray(down_z));
  const Mesh ramps =
      scene.add_mesh({.positions = {{5, 0, 0}, {6, 0, 0}, {5, 1, 0}, {-1, -1, 1}, {1, -1, -1}, {0, 1, 0}}});
  const Node node = scene.add({.mesh = box, .position = {0, 0, 2}, .scale = {1, 1, 2}});
  node.set_parts({{scene.add_mesh(shapes::box(Vec3{0.1F}))}, {ramps}});
  add_box({0, 0, -3});
  const RayHit hit = scene.cast_ray(down_z).value();
  EXPECT_EQ(hit.node, node);
  EXPECT_NEAR(hit.distance, 8.2, 1e-12);
  EXPECT_TRUE(close_to(hit.point, {0.1, 0.2, 1.8}, 1e-12));
  EXPECT_TRUE(close_to(hit.normal, glm::normalize(DVec3{2, 0, 1})));
  EXPECT_EQ(std::pair(hit.part, hit.triangle), std::pair(1U, 1U));
  EXPECT_FALSE(scene.cast_ray(down_z, {.max_distance = 8.1}));
  EXPECT_FALSE(scene.cast_ray({down_z.origin, {0, 0, 1}}));
  ramps.set_draw_count(3);
  EXPECT_DOUBLE_EQ(scene.cast_ray(down_z).value().distance, 12.5);
}

TEST_F(Rays, HitOnlyTheFacesThatAreDrawn) {
  const Node node = add_box();
  const Ray from_inside{{0.1, 0.2, 0}, {0, 0, -1}};
  EXPECT_FALSE(scene.cast_ray(from_inside));
  EXPECT_EQ(scene.cast_ray(from_inside, {.culled_faces = true}).value().normal, Vec3(0, 0, 1));
  node.set_scale({-1, 1, 1});
  EXPECT_DOUBLE_EQ(scene.cast_ray(down_z).value().distance, 9.5);
  paint.set({.cull = CullMode::front});
  EXPECT_DOUBLE_EQ(scene.cast_ray(down_z).value().distance, 10.5);
  node.set_material_override({.cull = CullMode::none});
  EXPECT_DOUBLE_EQ(scene.cast_ray(down_z).value().distance, 9.5);
}

TEST_F(Rays, PassWhatAMaskHasCutAwayUnlessAsked) {
  add_box();
  paint.set({.base_color = {1, 1, 1, 0.4F}, .alpha_mode = AlphaMode::masked});
  EXPECT_FALSE(scene.cast_ray(down_z));
  EXPECT_TRUE(scene.cast_ray(down_z, {.cut_outs = true}));
}

TEST_F(Rays, HitTheCapOfASolidAndNotOfItsCavity) {
  const Node node = add_box();
  RayOptions options{.sections = {{.point = {0, 0, 0.25}, .normal = {0, 0, 3}}}};
  const Ray along_an_edge{{0, 0, 10}, {0, 0, -1}};
  const RayHit hit = scene.cast_ray(along_an_edge, options).value();
  EXPECT_TRUE(hit.cap && hit.node == node);
  EXPECT_EQ(hit.point, DVec3(0, 0, 0.25));
  EXPECT_EQ(hit.normal, Vec3(0, 0, 1));

  MeshData cavity = shapes::box(Vec3{0.75F});
  std::ranges::reverse(cavity.indices);
  const Node inner = scene.add({.mesh = scene.add_mesh(cavity)});
  const RayHit floor = scene.cast_ray(along_an_edge, options).value();
  EXPECT_TRUE(!floor.cap && floor.node == inner);
  EXPECT_DOUBLE_EQ(floor.distance, 10.375);

  options.sections[0].normal = Vec3{0};
  EXPECT_TRUE(refuses([&] { return scene.cast_ray(down_z, options); }, "section plane's normal"));
}

TEST_F(Rays, PassWhatIsHiddenFilteredOrUnresolved) {
  const Node group = scene.add({.visible = false});
  const Node hidden = add_box({0, 0, 4}, group);
  const Node layered = scene.add({.mesh = box, .position = {0, 0, 2}, .layers = 2});
  const Node last = add_box();
  MeshData lines = shapes::box({1, 1, 16});
  lines.topology = Topology::lines;
  scene.add({.mesh = scene.add_mesh(lines)});
  EXPECT_EQ(scene.cast_ray(down_z, {.filter = {.include_hidden = true}}).value().node, hidden);
  EXPECT_EQ(scene.cast_ray(down_z).value().node, layered);
  EXPECT_EQ(scene.cast_ray(down_z, {.filter = {.layers = 1}}).value().node, last);
  scene.remove(paint);
  EXPECT_FALSE(scene.cast_ray(down_z, {.filter = {.layers = 1}}));
  scene.remove(box);
  scene.add_mesh(shapes::box());
  EXPECT_FALSE(scene.cast_ray(down_z));
}

TEST_F(Rays, LevelGroupIsHitAtItsFinestAndFollowsItsMeshes) {
  scene.add({.levels = scene.add_levels({{{box, {}, 1}, {scene.add_mesh(shapes::box({2, 2, 2}))}}})});
  EXPECT_DOUBLE_EQ(scene.cast_ray(down_z).value().distance, 9.5);
  box.set(shapes::box({8, 8, 8}));
  EXPECT_DOUBLE_EQ(scene.cast_ray({{3, 3, 10}}).value().distance, 6);
}

TEST_F(Rays, FlatObjectIsHitAndACollapsedOneIsNot) {
  const Node node = scene.add({.mesh = scene.add_mesh(shapes::sphere()), .scale = {1, 1, 0}});
  EXPECT_NEAR(scene.cast_ray(down_z).value().distance, 10, 1e-12);
  node.set_scale({1, 0, 0});
  EXPECT_FALSE(scene.cast_ray({{0, 0, 10}}));
}

TEST_F(Rays, OfCoincidentObjectsTheLowestIdIsHit) {
  for (int count = 0; count < 500; ++count) {
    add_box();
  }
  scene.remove(scene.node_with_id(1));
  EXPECT_EQ(scene.cast_ray(down_z).value().node.id(), 2);
  scene.clear();
  EXPECT_FALSE(scene.cast_ray(down_z));
}

TEST_F(Rays, MillimetresShowAtTheEarthsRadius) {
  const DVec3 far{6'371'000, 6'371'000, 6'371'000};
  for (int count = 0; count < 30; ++count) {
    add_box({count * 3, 0, 0});
  }
  const Node grain = scene.add({.mesh = box, .position = far, .scale = Vec3{0x1p-10F}});
  const RayHit hit = scene.cast_ray({far + DVec3{0.0004, 0, 1}}).value();
  EXPECT_EQ(hit.node, grain);
  EXPECT_NEAR(hit.distance, 1 - 0x1p-11, 1e-12);
  EXPECT_FALSE(scene.cast_ray({far + DVec3{0.0006, 0, 1}}));
  EXPECT_TRUE(scene.query(Bounds{far + 0.0006, far + 1.0}).empty());
}

TEST_F(Rays, NoneSlipsThroughAnEdgeOrAVertex) {
  const Mesh ball = scene.add_mesh(shapes::sphere());
  Dice dice{5};
  const Node node =
      scene.add({.mesh = ball, .position = dice.point(1e5), .rotation = dice.rotation(), .scale = {1, 3, -2}});
  const DMat4 world = node.world_from_local();
  const MeshData& mesh = ball.data();
  for (std::size_t index = 0; index + 1 < mesh.indices.size(); ++index) {
    const DVec3 local =
        glm::mix(DVec3{mesh.positions[mesh.indices[index]]}, DVec3{mesh.positions[mesh.indices[index + 1]]},
                 index % 3 == 0 ? dice.between(0, 1) : 0);
    const DVec3 direction{world * glm::dvec4{local, 0}};
    const std::optional<RayHit> hit = scene.cast_ray({node.position(), direction}, {.culled_faces = true});
    ASSERT_TRUE(hit) << index;
    ASSERT_NEAR(hit->distance, glm::length(direction), 1e-9);
  }
}

TEST_F(Rays, BoxesOfEveryMagnitudeAreFound) {
  for (int power = -100; power < 100; ++power) {
    for (int axis = 0; axis < 3; ++axis) {
      DVec3 position{0};
      position[axis] = std::ldexp(1.0, power);
      scene.add({.mesh = box, .position = position, .scale = Vec3{std::ldexp(0.25F, power)}});
    }
  }
  for (const Node node : scene.nodes()) {
    ASSERT_EQ(scene.cast_ray({node.position() * 1.25, -node.position()}).value().node, node);
  }
}

TEST_F(Rays, BadOnesAreRefused) {
  EXPECT_TRUE(refuses([&] { return scene.cast_ray({{}, DVec3{0}}); }, "direction"));
  EXPECT_TRUE(refuses([&] { return scene.cast_ray({DVec3{not_a_number}}); }, "origin"));
  EXPECT_TRUE(refuses([&] { return scene.cast_ray({}, {.max_distance = -1}); }, "max_distance"));
  EXPECT_TRUE(refuses([&] { return scene.query(Bounds{DVec3{not_a_number}}); }, "not a number"));
  EXPECT_TRUE(refuses([&] { return scene.query(Frustum{{glm::dvec4{not_a_number}}}); }, "plane"));
}

TEST_F(Volumes, GiveEachObjectOnceInTheOrderOfIds) {
  const std::vector nodes{add_box({0, 0, -20}), add_box({0, 0, 20}), add_box({1, 0, -5})};
  nodes[0].add_part({box});
  scene.add();
  EXPECT_EQ(scene.query(Camera{}.frustum({100, 100})), (std::vector{nodes[0], nodes[2]}));
  EXPECT_EQ(scene.query(Bounds{{1.5, 0, -5}, {2, 0, -5}}), std::vector{nodes[2]});
  EXPECT_EQ(scene.query(Bounds{DVec3{-no_far_plane}, DVec3{no_far_plane}}), nodes);
  EXPECT_TRUE(scene.query(Bounds{}).empty());
}

TEST_F(Volumes, FindObjectsThatWereAddedAndRemovedOneByOne) {
  std::vector<Node> row;
  for (int index = 0; index < 3000; ++index) {
    row.push_back(add_box({index * 2, 0, 0}));
    ASSERT_EQ(scene.query(row[index / 2].world_bounds()), std::vector{row[index / 2]});
  }
  for (const Node node : row) {
    ASSERT_EQ(scene.cast_ray({{-1, 0, 0}, {1, 0, 0}}).value().node, node);
    scene.remove(node);
  }
  EXPECT_FALSE(scene.cast_ray({{-1, 0, 0}, {1, 0, 0}}));
}

class RandomQueries : public SceneTest, public testing::WithParamInterface<int> {
 protected:
  void add() {
    living.push_back(scene.add(
        {.mesh = dice.one_of(meshes), .position = dice.point(20), .rotation = dice.rotation(), .scale = dice.scale()}));
  }

  void edit() {
    const Node node = dice.one_of(living);
    const Mesh mesh = dice.one_of(meshes);
    switch (dice.below(12)) {
      case 0:
        return node.set_position(dice.point(20));
      case 1:
        return node.set_scale(dice.scale() * 3.0F);
      case 2:
        return node.set_visible(!node.visible());
      case 3:
        return node.set_parts({{mesh}, {box}});
      case 4:
        return node.set_parent(node == living.front() ? Node{} : living.front());
      case 5:
        return node.rotate(dice.rotation());
      case 6:
        return mesh.update_vertices({.first = dice.below(24), .positions = std::vector<Vec3>{dice.point(2)}});
      case 7:
        return mesh.set(shapes::sphere({static_cast<float>(dice.between(0.3, 2)), 8, 5}));
      case 8:
        return mesh.set_draw_count(dice.below(mesh.data().indices.size()));
      case 9:
        return node.translate(dice.point(0.3));
      default:
        if (node != living.front()) {
          scene.remove(node);
          std::erase(living, node);
        }
        add();
    }
  }

  /// Möller and Trumbore's test, on every triangle of the object.
  static double distance_to(Node node, const Ray& ray) {
    double nearest = no_far_plane;
    const DMat4 local_from_world = glm::inverse(node.world_from_local());
    const DVec3 origin{local_from_world * glm::dvec4{ray.origin, 1}};
    const DVec3 direction{local_from_world * glm::dvec4{ray.direction, 0}};
    if (glm::length(glm::cross(origin, glm::normalize(direction))) > 4) {
      return nearest;  // no vertex is that far out
    }
    for (const Part& part : node.parts()) {
      const MeshData& mesh = part.mesh.data();
      for (std::size_t first = 0; first + 3 <= part.mesh.draw_count(); first += 3) {
        const auto corner = [&](int index) { return DVec3{mesh.positions[mesh.indices[first + index]]}; };
        const glm::dmat3 sides{corner(1) - corner(0), corner(2) - corner(0), -direction};
        const DVec3 solved = glm::inverse(sides) * (origin - corner(0));
        if (glm::determinant(sides) > 0 && solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1 &&
            solved.z >= 0) {
          nearest = std::min(nearest, solved.z);
        }
      }
    }
    return nearest;
  }

  void check_ray() {
    const DVec3 origin = dice.point(25);
    const Ray ray{origin, glm::normalize(dice.one_of(living).world_position() + dice.point(0.5) - origin)};
    double nearest = no_far_plane;
    for (const Node node : living) {
      nearest = node.visible_in_world() ? std::min(nearest, distance_to(node, ray)) : nearest;
    }
    const std::optional<RayHit> hit = scene.cast_ray(ray);
    ASSERT_EQ(hit.has_value(), nearest < no_far_plane);
    if (hit) {
      ++hits;
      ASSERT_NEAR(hit->distance, nearest, 1e-8);
      ASSERT_NEAR(distance_to(hit->node, ray), nearest, 1e-8);
    }
  }

  template <class Volume>
  void check_volume(const Volume& volume) {
    const std::vector<Node> found = scene.query(volume, {.include_hidden = true});
    std::vector<Node> expected = scene.nodes();
    std::erase_if(expected, [&](Node node) {
      return std::ranges::none_of(node.parts(), [&](const Part& part) {
        return volume.intersects(part.mesh.bounds().transformed(node.world_from_local()));
      });
    });
    ASSERT_EQ(found, expected);
  }

  Dice dice{static_cast<std::uint32_t>(GetParam())};
  std::vector<Mesh> meshes{box, scene.add_mesh(shapes::torus({.segments = 12, .tube_segments = 6})),
                           scene.add_mesh(shapes::cone())};
  std::vector<Node> living;
  int hits = 0;
};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomQueries, testing::Range(0, 3));

TEST_P(RandomQueries, MatchBruteForceUnderEdits) {
  for (int count = 0; count < 300; ++count) {
    add();
  }
  for (int round = 0; round < 120 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    for (std::size_t edits = dice.below(round % 40 == 39 ? 600 : 15); edits > 0; --edits) {
      edit();
    }
    check_ray();
    check_ray();
    const DVec3 corner = dice.point(20);
    check_volume(Bounds{corner - 8.0, corner + 8.0});
    check_volume(Camera::perspective({.eye = corner, .target = dice.point(5)}).frustum({4, 3}));
  }
  EXPECT_GT(hits, 100);
}

}  // namespace
}  // namespace myriad::test
