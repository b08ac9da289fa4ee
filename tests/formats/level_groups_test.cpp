#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>

#include "formats/gltf_file.hpp"
#include "geometry/mesh_checks.hpp"

namespace myriad::test {
namespace {

using testing::FloatNear;

/// Meshes 0, 1 and 2 are unit boxes, and mesh 3 is a box of half that size. Each has the material of its number.
GltfFile boxes(std::string_view nodes) {
  GltfFile file;
  for (const float size : {1.0F, 1.0F, 1.0F, 0.5F}) {
    const std::size_t mesh = file.add_mesh(shapes::box(Vec3{size}));
    file.primitive(mesh)["material"] = file.add("materials", json::object());
  }
  return file.set("/nodes", nodes);
}

/// Also checks that a scene takes the model.
ModelData load(const GltfFile& file) {
  Scene scene;
  scene.spawn(scene.add_model(file.read()));
  return file.read();
}

struct Group {
  Indices meshes;
  std::vector<float> limits;  // without the last
};

Group group_of(const ModelData& model, std::size_t node, std::size_t part = 0) {
  Group group;
  for (const ModelData::Level& level : model.level_groups.at(model.nodes[node].parts.at(part).levels.value()).levels) {
    group.meshes.push_back(level.mesh);
    group.limits.push_back(level.limit);
  }
  group.limits.pop_back();
  return group;
}

constexpr std::string_view three_levels = R"([{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1, 2]}}},
                                              {"mesh": 1}, {"mesh": 2}])";

TEST(LevelGroups, ScreenCoverageIsAnAreaSoLimitsAreItsRoots) {
  const ModelData model = load(boxes(three_levels).set("/nodes/0/extras/MSFT_screencoverage", "[0.25, 0.0625, 0.01]"));
  EXPECT_THAT(group_of(model, 0).meshes, ElementsAre(0, 1, 2));
  EXPECT_THAT(group_of(model, 0).limits, ElementsAre(0.5F, 0.25F));
  EXPECT_EQ(model.level_groups[0].metric, LevelMetric::screen_size);
  EXPECT_EQ(model.nodes[0].parts[0].material, 0);
  EXPECT_EQ(model.level_groups[0].levels[2].material, 2);
  EXPECT_THAT(model.scenes[0].roots, ElementsAre(0));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(LevelGroups, CoverageOutOfOrderGivesWayToDefaults) {
  const ModelData model = load(boxes(three_levels).set("/nodes/0/extras/MSFT_screencoverage", "[0.1, 0.9, 0]"));
  EXPECT_THAT(group_of(model, 0).limits, ElementsAre(0.5F, 0.25F));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("MSFT_screencoverage: must fall")));
}

TEST(LevelGroups, BadIdsAreNamed) {
  const std::string ids = "/nodes/0/extensions/MSFT_lod/ids";
  EXPECT_TRUE(boxes(three_levels).set(ids, "[1, 3]").is_refused("MSFT_lod.ids[1]: there is no nodes[3]"));
  EXPECT_TRUE(boxes(three_levels).set(ids, "[0]").is_refused("cannot be its own coarser level"));
}

TEST(LevelGroups, NamedSiblingsGroupInTheOrderOfTheirNumbers) {
  const ModelData model = load(boxes(R"([
      {"children": [1, 2, 3, 4, 5, 6, 7]},
      {"name": "Tree_LOD10", "mesh": 2}, {"name": "Tree_LOD0", "mesh": 0}, {"name": "Tree_lod2", "mesh": 1},
      {"name": "Tree_LOD0.001", "mesh": 0}, {"name": "Tree_LOD1.001", "mesh": 3},
      {"name": "Rock_LOD1", "mesh": 1}, {"name": "Tree_LOD1_collider", "mesh": 1}, {"name": "Rock_LOD0", "mesh": 0}])"));
  EXPECT_THAT(group_of(model, 2).meshes, ElementsAre(0, 1, 2));
  EXPECT_THAT(group_of(model, 4).meshes, ElementsAre(0, 3));
  EXPECT_THAT(model.nodes[0].children, ElementsAre(2, 4, 6, 7));
  EXPECT_EQ(model.nodes[8].parts[0].mesh, 0);  // its namesake has another parent
}

TEST(LevelGroups, ObjectsInManyPlacesShareLevelsThatHaveNoPose) {
  const ModelData model = load(boxes(R"([{"mesh": 1},
      {"mesh": 0, "translation": [5, 0, 0], "extensions": {"MSFT_lod": {"ids": [0]}}},
      {"mesh": 0, "translation": [0, 0, 9], "extensions": {"MSFT_lod": {"ids": [0]}}}])"));
  EXPECT_EQ(model.level_groups.size(), 1);
  EXPECT_THAT(group_of(model, 2).meshes, ElementsAre(0, 1));
  EXPECT_THAT(model.scenes[0].roots, ElementsAre(1, 2));
}

TEST(LevelGroups, LevelWithAnotherPoseStaysWhereItIsAndKeepsItsFrontFaces) {
  const ModelData model = load(boxes(R"([
      {"name": "a_LOD0", "mesh": 0, "translation": [1, 0, 0]},
      {"name": "a_LOD1", "mesh": 3, "translation": [1, 3, 0], "scale": [-2, 2, 2]}])"));
  const MeshData& moved = model.meshes.at(group_of(model, 0).meshes.at(1)).data;
  EXPECT_EQ(geometry::bounds_of(moved.positions), (Bounds{{-0.5, 2.5, -0.5}, {0.5, 3.5, 0.5}}));
  for (std::size_t first = 0; first < moved.indices.size(); first += 3) {
    const auto corner = [&](std::size_t which) { return moved.positions[moved.indices[first + which]]; };
    const Vec3 facing = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    EXPECT_GT(glm::dot(facing, corner(0) - Vec3{0, 3, 0}), 0);
    EXPECT_EQ(facing, moved.normals[moved.indices[first]]);
  }
}

TEST(LevelGroups, PrimitivesPairByMaterialAndSwitchAtTheSameDistance) {
  GltfFile file =
      boxes(R"([{"name": "a_LOD0", "mesh": 0}, {"name": "a_LOD1", "mesh": 4}, {"name": "a_LOD2", "mesh": 2}])");
  file.primitive(0, 1) = json(file.primitive(3));
  json small = file.make_primitive(shapes::box(Vec3{0.25F}));
  small["material"] = 3;
  file.primitive(1)["material"] = 0;
  file.add("meshes", {{"primitives", {small, file.primitive(1)}}});
  // The model's meshes are now: unit, half, unit, unit, quarter.
  const ModelData model = load(file);
  EXPECT_THAT(group_of(model, 0, 0).meshes, ElementsAre(0, 2, 3));
  EXPECT_THAT(group_of(model, 0, 0).limits, ElementsAre(0.5F, 0.25F));
  const Group detail = group_of(model, 0, 1);
  ASSERT_THAT(detail.meshes, ElementsAre(1, 4, 5));
  EXPECT_THAT(model.meshes[5].data.positions, IsEmpty());
  EXPECT_THAT(detail.limits, ElementsAre(0.25F, FloatNear(0.1F, 1e-6F)));  // half as large; and it ends late
}

TEST(LevelGroups, WholeSubtreesAreLevels) {
  const ModelData model = load(boxes(R"([
      {"name": "car_LOD0", "children": [1]}, {"mesh": 0, "translation": [0, 2, 0]},
      {"name": "car_LOD1", "children": [3]}, {"mesh": 1, "translation": [0, 2, 0]}])"));
  EXPECT_THAT(group_of(model, 1).meshes, ElementsAre(0, 1));
  EXPECT_THAT(model.scenes[0].roots, ElementsAre(0));
}

TEST(LevelGroups, ChildrenOfTheFinestAloneAreAlwaysDrawn) {
  const ModelData model = load(boxes(three_levels).set("/nodes/3/mesh", "3").set("/nodes/0/children", "[3, 1]"));
  EXPECT_THAT(group_of(model, 0).meshes, ElementsAre(0, 1, 2));
  EXPECT_THAT(model.nodes[0].children, ElementsAre(3));
  EXPECT_EQ(model.nodes[3].parts[0].mesh, 3);
}

TEST(LevelGroups, WhatCannotBeGroupedDrawsItsFinestLevelWithAWarning) {
  GltfFile file = boxes(three_levels);
  file.primitive(2, 1) = json(file.primitive(3));
  const ModelData model = load(file);
  EXPECT_EQ(model.nodes[0].parts[0].mesh, 0);
  EXPECT_THAT(model.scenes[0].roots, ElementsAre(0));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("nodes[0]: only its finest level is drawn")));
}

}  // namespace
}  // namespace myriad::test
