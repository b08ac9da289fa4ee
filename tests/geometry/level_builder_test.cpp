#include "geometry/level_builder.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <myriad/levels.hpp>
#include <myriad/shapes.hpp>
#include <random>
#include <set>

#include "geometry/kept_area.hpp"
#include "geometry/level_survey.hpp"
#include "geometry/mesh_checks.hpp"
#include "geometry/surface_measures.hpp"
#include "geometry/swelling.hpp"

namespace myriad {
namespace {

using test::distance_to;
using test::for_points_on;
using test::Indices;

const std::atomic<bool> never{false};

MeshLevels levels_of(const MeshData& mesh) { return geometry::build_levels(mesh, *serial_jobs(), never); }

std::size_t triangles_in(const DetailLevel& level) { return level.indices.size() / 3; }

void expect_sound_chain(const MeshData& mesh, const std::vector<DetailLevel>& levels, std::size_t most) {
  EXPECT_LE(levels.size(), most);
  for (std::size_t at = 0; at < levels.size(); ++at) {
    const DetailLevel& level = levels[at];
    ASSERT_FALSE(level.indices.empty());
    EXPECT_EQ(level.indices.size() % 3, 0);
    EXPECT_LT(std::ranges::max(level.indices), mesh.positions.size());
    EXPECT_TRUE(std::isfinite(level.error) && level.error >= 0);
    if (at > 0) {
      EXPECT_LE(triangles_in(level) * 5, triangles_in(levels[at - 1]) * 4);
      EXPECT_GT(level.error, levels[at - 1].error);
    }
  }
}

std::vector<DetailLevel> chain_of(const MeshData& mesh) {
  std::vector<DetailLevel> levels = levels_of(mesh).coarser;
  expect_sound_chain(mesh, levels, max_levels - 1);
  EXPECT_FALSE(levels.empty());
  return levels;
}

// The triangles drawn where a pixel is this wide.
std::size_t triangles_at(const MeshData& mesh, float pixel) {
  std::size_t triangles = mesh.indices.size() / 3;
  for (const DetailLevel& level : chain_of(mesh)) {
    triangles = level.error < pixel ? triangles_in(level) : triangles;
  }
  return triangles;
}

void expect_near_every_level(const MeshData& mesh, const std::vector<Vec3>& points) {
  for (const DetailLevel& level : chain_of(mesh)) {
    for (const Vec3& point : points) {
      ASSERT_LE(distance_to(mesh, level.indices, point), level.error * 1.001) << triangles_in(level) << " triangles";
    }
  }
}

void append(MeshData& mesh, const MeshData& part, Vec3 offset) {
  for (const std::uint32_t index : part.indices) {
    mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()) + index);
  }
  for (const Vec3& position : part.positions) {
    mesh.positions.push_back(position + offset);
  }
  mesh.normals.insert(mesh.normals.end(), part.normals.begin(), part.normals.end());
}

MeshData unindexed(const MeshData& mesh) {
  MeshData result;
  for (const std::uint32_t index : mesh.indices) {
    result.positions.push_back(mesh.positions[index]);
    result.normals.push_back(mesh.normals[index]);
    result.uv0.push_back(mesh.uv0[index]);
  }
  return result;
}

MeshData grid(std::uint32_t cells) { return shapes::plane({.columns = cells, .rows = cells}); }

TEST(Levels, OnlyMeshesOfManyTrianglesAreWorthThem) {
  MeshData mesh = shapes::sphere();
  EXPECT_TRUE(geometry::worth_levels(mesh));
  EXPECT_TRUE(geometry::worth_levels(unindexed(mesh)));
  EXPECT_FALSE(geometry::worth_levels(grid(8)));
  EXPECT_FALSE(geometry::worth_levels({}));
  for (const Topology topology : {Topology::lines, Topology::points}) {
    mesh.topology = topology;
    EXPECT_FALSE(geometry::worth_levels(mesh));
    EXPECT_TRUE(levels_of(mesh).coarser.empty());
  }
}

// The error is measured at samples, so it may miss the very worst point by a little. It must not be far too high.
void expect_honest_on_unit_sphere(const MeshData& mesh, const DetailLevel& level, double full_depth) {
  double depth = 0;
  for_points_on(level.indices, [&](auto blend) { depth = std::max(depth, 1.0 - glm::length(blend(mesh.positions))); });
  EXPECT_GE(level.error * 1.1, depth - full_depth) << triangles_in(level) << " triangles";
  EXPECT_LE(level.error, 4 * depth) << triangles_in(level) << " triangles";
}

TEST(Levels, ErrorOfASphereIsHowFarItSinks) {
  const MeshData mesh = shapes::sphere({1, 64, 32});
  const std::vector<DetailLevel> levels = chain_of(mesh);
  ASSERT_GE(levels.size(), 6);
  EXPECT_LE(triangles_in(levels.back()), 64);  // half as many are not round enough to keep the area from each side
  for (const DetailLevel& level : levels) {
    expect_honest_on_unit_sphere(mesh, level, 1 - std::pow(std::cos(std::numbers::pi / 64), 2));
    EXPECT_TRUE(test::open_edges(mesh, level.indices).empty());
  }
  EXPECT_LT(test::vertices_per_triangle(levels.front().indices), 0.85);
}

TEST(Levels, NoVertexOfATorusIsFurtherThanTheError) {
  const MeshData mesh = shapes::torus({.segments = 24, .tube_segments = 8});
  expect_near_every_level(mesh, mesh.positions);
}

TEST(Levels, ErrorScalesWithTheMesh) {
  const MeshData mesh = shapes::torus();
  const std::vector<DetailLevel> expected = chain_of(mesh);
  for (const float scale : {0x1p-80F, 0x1p100F}) {
    MeshData scaled = mesh;
    for (Vec3& position : scaled.positions) {
      position *= scale;
    }
    const std::vector<DetailLevel> levels = chain_of(scaled);
    ASSERT_EQ(levels.size(), expected.size());
    EXPECT_EQ(levels.front().error, expected.front().error * scale);
  }
}

TEST(Levels, FlatGridNeedsOneLevelAndKeepsItsOutline) {
  const MeshData mesh = grid(32);
  const std::vector<DetailLevel> levels = chain_of(mesh);
  ASSERT_EQ(levels.size(), 1);
  EXPECT_LE(triangles_in(levels[0]), 4);
  EXPECT_LT(levels[0].error, 1e-4);
  EXPECT_NEAR(test::area_of(mesh, levels[0].indices), 1, 1e-6);
}

TEST(Levels, NeedleAndOpenRimStayUntilTheErrorCoversThem) {
  MeshData mesh = shapes::cylinder({.segments = 128, .capped = false});
  mesh.uv0.clear();
  std::vector<Vec3> points = mesh.positions;
  append(mesh, shapes::cylinder({.radius = 0.001F, .height = 2, .segments = 8}), {0, 1, 0});
  points.insert(points.end(), {{0.001F, 2, 0}, {0.001F, 0, 0}});
  expect_near_every_level(mesh, points);
}

TEST(Levels, StrutBetweenTwoBallsStaysUntilTheErrorCoversIt) {
  MeshData mesh;
  append(mesh, shapes::sphere(), {0, 2, 0});
  append(mesh, shapes::sphere(), {0, -2, 0});
  append(mesh, shapes::cylinder({.radius = 0.001F, .height = 3, .segments = 4}), {0, 0, 0});
  expect_near_every_level(mesh, {{0.001F, 0.5F, 0}, {0.001F, -0.5F, 0}});
}

TEST(Levels, SpotOfColourOrOfACustomAttributeStaysUntilItIsSmall) {
  const std::uint32_t spot = 10 * 33 + 7;
  MeshData coloured = grid(32);
  coloured.colors.resize(coloured.positions.size());
  coloured.colors[spot] = {1, 0, 0, 1};
  MeshData marked = grid(32);
  marked.custom1.resize(marked.positions.size(), Vec4{5.01F});
  marked.custom1[spot] = {5.01F, 5, 5, 5.01F};
  for (const MeshData& mesh : {coloured, marked}) {
    for (const DetailLevel& level : chain_of(mesh)) {
      if (std::ranges::find(level.indices, spot) == level.indices.end()) {
        EXPECT_GT(level.error, 1.0 / 32);  // Half its width.
      }
    }
    EXPECT_LT(triangles_at(mesh, 1e-4F), 100);
  }
}

TEST(Levels, WarpedTextureCountsAsError) {
  MeshData mesh = grid(32);
  const auto warp = [](Vec3 position) { return position.x + 0.05F * std::sin(12 * position.z); };
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    mesh.uv0[vertex].x = warp(mesh.positions[vertex]);
  }
  for (const DetailLevel& level : chain_of(mesh)) {
    double slide = 0;
    for_points_on(level.indices,
                  [&](auto blend) { slide += std::abs(blend(mesh.uv0).x - warp(blend(mesh.positions))); });
    const double of_full_mesh = 0.05 * 144 / (32 * 32) / 8;
    EXPECT_LE(slide / 15 / static_cast<double>(triangles_in(level)), level.error + of_full_mesh);
  }
}

TEST(Levels, TextureSeamStaysUntilItsTrianglesAreSmall) {
  const MeshData mesh = shapes::torus({.segments = 64, .tube_segments = 32});
  for (const DetailLevel& level : chain_of(mesh)) {
    for (std::size_t first = 0; first < level.indices.size(); first += 3) {
      const auto u = [&](std::size_t corner) { return mesh.uv0[level.indices[first + corner]].x; };
      if (std::max({u(0), u(1), u(2)}) - std::min({u(0), u(1), u(2)}) > 0.75F) {  // The whole image, smeared.
        const double area = glm::length(test::triangle_of(mesh, level.indices, first / 3).cross()) / 2;
        EXPECT_LT(std::sqrt(area), 4 * level.error) << triangles_in(level) << " triangles";
      }
    }
  }
}

TEST(Levels, UnindexedMeshIsWelded) {
  const MeshData mesh = shapes::sphere();
  const std::vector<DetailLevel> expected = chain_of(mesh);
  const MeshData loose = unindexed(mesh);
  const std::vector<DetailLevel> levels = chain_of(loose);
  ASSERT_EQ(levels.size(), expected.size() + 1);
  EXPECT_EQ(levels[1].error, expected[0].error);
  EXPECT_LT(test::vertices_per_triangle(levels[1].indices), 0.9);

  EXPECT_EQ(levels[0].error, 0);
  EXPECT_LE(std::set(levels[0].indices.begin(), levels[0].indices.end()).size(), mesh.positions.size());
  ASSERT_EQ(levels[0].indices.size(), loose.positions.size());
  for (std::size_t corner = 0; corner < loose.positions.size(); ++corner) {
    ASSERT_EQ(loose.positions[levels[0].indices[corner]], loose.positions[corner]);
    ASSERT_EQ(loose.uv0[levels[0].indices[corner]], loose.uv0[corner]);
  }
}

/// A flat square, 1 across, whose joint 1 has this share of each vertex.
MeshData skinned_grid(std::uint32_t cells, float (*share_at)(float x)) {
  MeshData mesh = grid(cells);
  for (const Vec3& position : mesh.positions) {
    mesh.skin0.push_back({{0, 1, 0, 0}, {1 - share_at(position.x), share_at(position.x), 0, 0}});
  }
  return mesh;
}

/// Also, a level that is nearly exact must still save most of the triangles.
void expect_right_when_posed(const MeshData& mesh, const MeshData& posed, float fine_error) {
  for (const DetailLevel& level : chain_of(mesh)) {
    for (const Vec3& point : posed.positions) {
      ASSERT_LE(distance_to(posed, level.indices, point), 1.5 * level.error) << triangles_in(level) << " triangles";
    }
  }
  EXPECT_LE(triangles_at(mesh, fine_error), mesh.indices.size() / 12);
  EXPECT_LE(triangles_at(mesh, 1), 8);
}

TEST(Levels, SharpOrGradualJointKeepsItsTrianglesUntilTheErrorCoversABend) {
  for (const auto share_at : {+[](float x) { return x > 0 ? 1.F : 0.F; }, +[](float x) { return x + 0.5F; }}) {
    const MeshData mesh = skinned_grid(16, share_at);
    MeshData posed = mesh;
    for (Vec3& position : posed.positions) {
      position += share_at(position.x) * (from_euler({0, 0, 1}) * position - position);
    }
    expect_right_when_posed(mesh, posed, 0.03F);
  }
}

TEST(Levels, RegionThatAMorphTargetRaisesKeepsItsTriangles) {
  MeshData mesh = grid(16);
  MeshData posed = mesh;
  mesh.morph_targets.resize(3);
  for (Vec3& position : posed.positions) {
    position.y = std::max(0.F, 0.2F - glm::length(position));
    mesh.morph_targets[1].positions.emplace_back(0, position.y, 0);
    mesh.morph_targets[2].positions.emplace_back(0, -position.y, 0);  // must not cancel the other
  }
  expect_right_when_posed(mesh, posed, 0.03F);
}

TEST(Levels, VerticesThatMoveApartAreNotWelded) {
  // The two halves of a square have a joint or a morph delta each, and part along the middle.
  for (const bool skinned : {true, false}) {
    MeshData mesh = unindexed(grid(16));
    std::vector<bool> is_right;
    mesh.morph_targets.resize(skinned ? 0 : 1);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const Vec3* corners = &mesh.positions[vertex / 3 * 3];
      is_right.push_back(corners[0].x + corners[1].x + corners[2].x > 0);
      if (skinned) {
        mesh.skin0.push_back({{static_cast<std::uint16_t>(is_right.back()), 0, 0, 0}, {1, 0, 0, 0}});
      } else {
        mesh.morph_targets[0].positions.emplace_back(0, is_right.back() ? 1 : 0, 0);
      }
    }
    const std::vector<DetailLevel> levels = chain_of(mesh);
    EXPECT_EQ(std::set(levels[0].indices.begin(), levels[0].indices.end()).size(), 18 * 17);
    for (const DetailLevel& level : levels) {
      for (std::size_t corner = 0; level.error < 0.05 && corner < level.indices.size(); ++corner) {
        ASSERT_EQ(is_right[level.indices[corner]], is_right[level.indices[corner / 3 * 3]]);
      }
    }
  }
}

TEST(Levels, LargeSkinnedMeshGetsLevelsButNoPieces) {
  const MeshLevels levels = levels_of(skinned_grid(182, [](float x) { return x + 0.5F; }));
  EXPECT_TRUE(levels.pieces.empty());
  EXPECT_GE(levels.coarser.size(), 5);
}

TEST(Levels, FacetedMeshGetsACoarseTail) {
  MeshData mesh = unindexed(shapes::sphere());
  for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::uint32_t first = vertex / 3 * 3;
    mesh.normals[vertex] = glm::normalize(test::triangle_of(mesh, {first, first + 1, first + 2}, 0).cross());
  }
  EXPECT_LE(triangles_at(mesh, 0.3F), 64);
}

MeshData scattered(const MeshData& part, int count) {
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): the same mesh in every run.
  const auto next = [&] { return static_cast<float>(random() % 1000) / 100; };
  MeshData mesh;
  for (int copy = 0; copy < count; ++copy) {
    append(mesh, part, {next(), next(), next()});
  }
  return mesh;
}

TEST(Levels, ManyPartsAreThinnedAndTheRestGrow) {
  for (const MeshData& part : {shapes::box(), grid(1), shapes::torus({.segments = 4, .tube_segments = 3})}) {
    const MeshData mesh = scattered(part, 300);
    EXPECT_LE(triangles_at(mesh, 15), mesh.indices.size() / 3 / 2);
    EXPECT_GT(chain_of(mesh).back().swell, 0);
    expect_near_every_level(mesh, {mesh.positions.front(), mesh.positions.back()});
  }
}

TEST(Levels, NoneIsKeptThatCoversTheWrongAreaFromSomeSides) {
  const MeshData ball = shapes::sphere({1, 16, 16});
  DetailLevel band;  // about its equator: right from the side at best
  for (std::size_t first = 0; first < ball.indices.size(); first += 3) {
    if (std::abs(ball.positions[ball.indices[first]].y) < 0.5F) {
      band.indices.insert(band.indices.end(), &ball.indices[first], &ball.indices[first] + 3);
    }
  }
  const Bounds room{DVec3{-2}, DVec3{2}};
  std::vector<DetailLevel> levels{{ball.indices}, band};
  geometry::keep_area(ball, geometry::surface_of(ball, levels[0], room), room, levels);
  ASSERT_EQ(levels.size(), 1);
  EXPECT_EQ(levels[0].indices, ball.indices);
}

TEST(Levels, LeavesThatAreListedFromSideToSideAreThinnedEvenly) {
  MeshData mesh = scattered(shapes::plane({.size = {0.3F, 0.3F}}), 1000);
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::size_t leaf = vertex / 4;
    mesh.positions[vertex].x = (0.01F * static_cast<float>(leaf)) + (0.3F * static_cast<float>(vertex % 2));
  }
  EXPECT_LE(triangles_at(mesh, 2), 1000);
}

TEST(Levels, LooksTellOfLeaningNormalsAndOfLostPartsOfAMapOrOfColours) {
  MeshData ball = shapes::sphere({1, 64, 32});
  const auto look_of = [&](const DetailLevel& level) {
    geometry::LookMeter meter{{&level, 1}, false};
    while (!meter.is_done()) {
      meter.advance(ball, 100);
    }
    return meter.looks.front();
  };
  const std::vector<DetailLevel> levels = chain_of(ball);
  const geometry::LevelLook finest = look_of(levels.front());
  EXPECT_FALSE(finest.is_flat || finest.shifts_maps || finest.shifts_colors);
  EXPECT_TRUE(look_of(levels.back()).is_flat);
  for (const Vec3 position : ball.positions) {
    ball.colors.push_back(Color::grey(0.5F + (position.y / 2)));
  }
  const geometry::LevelLook half =
      look_of({{ball.indices.begin(), ball.indices.begin() + std::ssize(ball.indices) / 6 * 3}, 1});
  EXPECT_TRUE(half.shifts_maps && half.shifts_colors);
}

TEST(Levels, ASurveyGoesInStepsAndFindsBoundsVerticesAndLooks) {
  MeshData ball = shapes::sphere({1, 400, 200});
  ball.positions.emplace_back(9);  // which no triangle uses
  ball.normals.clear();
  ball.uv0.emplace_back(0);
  const std::vector<DetailLevel> levels{{{0, 500, 1000, 0, 1000, 1500}, 1, 0.5F}, {{0, 500, 1000}, 2}};
  geometry::LevelSurvey survey{levels, nullptr};
  std::vector<bool> seen;
  int steps = 0;
  for (; !survey.is_done(); ++steps) {
    survey.advance(ball, seen);
  }
  EXPECT_GT(steps, 50);
  EXPECT_NEAR(glm::distance(survey.used_bounds.min, DVec3{-1}) + glm::distance(survey.used_bounds.max, DVec3{1}), 0,
              1e-5);
  EXPECT_EQ(survey.own_vertices[0], 4U);
  EXPECT_EQ(survey.own_vertices[1], 0U);
  EXPECT_TRUE(survey.meter.looks[0].shifts_maps);
}

// A convex shape's mean silhouette is a quarter of its surface.
TEST(Levels, SwollenBallKeepsItsSurfaceAndStaysClosedAndInBounds) {
  const MeshData mesh = shapes::sphere({1, 64, 32});
  const Bounds bounds = geometry::used_bounds(mesh);
  for (const DetailLevel& level : chain_of(mesh)) {
    const geometry::Swelling swelling{mesh, level.indices, bounds};
    MeshData swollen;
    for (std::size_t vertex = 0; vertex < swelling.sources.size(); ++vertex) {
      const Vec3 position = swollen.positions.emplace_back(swelling.position(vertex, level.swell));
      EXPECT_LE(std::max({std::abs(position.x), std::abs(position.y), std::abs(position.z)}), 1);
    }
    EXPECT_NEAR(test::area_of(swollen, swelling.indices) / (4 * std::numbers::pi), 1, 0.015) << triangles_in(level);
    EXPECT_TRUE(test::open_edges(swollen, swelling.indices).empty());
  }
}

// Cooked files rely on these.
TEST(Levels, SwellScalesASheetAndMovesASolidAlongItsNormals) {
  const Bounds room{DVec3{-9}, DVec3{9}};
  const MeshData sheet = grid(1);
  const geometry::Swelling flat{sheet, sheet.indices, room};
  EXPECT_LT(glm::distance(flat.position(0, 0.5F), 1.5F * flat.position(0, 0)), 1e-6);

  const MeshData solid{.positions = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
  for (const Indices& faces :
       {Indices{0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2}, Indices{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}}) {
    const float step = std::sqrt(2 * 2 * std::numbers::sqrt3_v<float>);  // each face has an area of 2 sqrt 3
    const Vec3 expected{1 + (0.5F * step / std::numbers::sqrt3_v<float>)};
    EXPECT_LT(glm::distance(geometry::Swelling{solid, faces, room}.position(0, 0.5F), expected), 1e-5);
  }
}

TEST(Levels, FoliageDoesNotThinOutWhileItIsLarge) {
  const MeshData mesh = scattered(shapes::plane({.size = {0.1F, 0.1F}}), 20000);
  for (const DetailLevel& level : chain_of(mesh)) {
    if (test::area_of(mesh, level.indices) < 200 * 0.51) {
      EXPECT_GT(level.error, 10.0 / 20);  // The whole is then under 20 pixels wide.
    }
  }
}

TEST(Levels, OnlyHugeFansAreLeftAlone) {
  EXPECT_LE(triangles_at(shapes::cone({.segments = 512}), 0.1F), 64);
  EXPECT_TRUE(levels_of(shapes::cone({.segments = 30000})).coarser.empty());
}

TEST(Levels, DegenerateMeshesGiveSoundLevelsOrNone) {
  const MeshData sphere = shapes::sphere();
  std::vector<MeshData> meshes(6, sphere);
  for (std::size_t at = 0; at < sphere.positions.size(); ++at) {
    const float huge = at % 2 == 0 ? 3e38F : -3e38F;
    meshes[0].positions[at] = Vec3{1};
    meshes[1].positions[at] *= Vec3{0, 1, 0};
    meshes[2].positions[at] = sphere.positions[at] * 2.F * 3e38F;
    meshes[3].normals[at] = Vec3{huge};
    meshes[3].uv0[at] = Vec2{huge};
    meshes[4].normals[at] = Vec3{0};
  }
  for (std::size_t at = 0; at < sphere.indices.size(); ++at) {
    meshes[5].indices[at] = sphere.indices[at % 3];
  }
  meshes.push_back({.positions = std::vector<Vec3>(3 * std::size_t{70000})});
  for (const MeshData& mesh : meshes) {
    const MeshLevels levels = levels_of(mesh);
    expect_sound_chain(mesh, levels.coarser, max_levels - 1);
    for (const MeshPiece& piece : levels.pieces) {
      expect_sound_chain(mesh, piece.levels, max_levels);
    }
  }
}

// Just large enough for pieces, and with a seam and poles for their borders to cross.
class Pieces : public testing::Test {
 protected:
  const MeshData mesh_ = shapes::sphere({1, 256, 132});
};

// Each triangle from its least index on, so that equal ones wind the same way.
std::vector<std::array<std::uint32_t, 3>> sorted_triangles(const Indices& indices) {
  std::vector<std::array<std::uint32_t, 3>> triangles;
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    auto& triangle = triangles.emplace_back(std::array{indices[first], indices[first + 1], indices[first + 2]});
    std::ranges::rotate(triangle, std::ranges::min_element(triangle));
  }
  std::ranges::sort(triangles);
  return triangles;
}

TEST_F(Pieces, CoverEveryTriangleOnceInCompactTightBounds) {
  Indices all;
  for (const MeshPiece& piece : levels_of(mesh_).pieces) {
    expect_sound_chain(mesh_, piece.levels, max_levels);
    const DetailLevel& full = piece.levels.front();
    EXPECT_EQ(full.error, 0);
    EXPECT_LE(triangles_in(full), 8192);
    EXPECT_LT(triangles_in(piece.levels.back()) * 6, triangles_in(full));
    EXPECT_LT(test::vertices_per_triangle(full.indices), 0.8);
    Bounds bounds;
    for (const std::uint32_t vertex : full.indices) {
      bounds.include(DVec3{mesh_.positions[vertex]});
    }
    EXPECT_EQ(piece.bounds, bounds);
    EXPECT_LT(glm::length(bounds.size()), 1.7);
    all.insert(all.end(), full.indices.begin(), full.indices.end());
  }
  EXPECT_TRUE(sorted_triangles(all) == sorted_triangles(mesh_.indices));
}

// If no level changes a piece's border, every mix of levels is as closed as the mesh.
TEST_F(Pieces, KeepTheirBorderAtEveryLevel) {
  const MeshData boxes = scattered(shapes::box(), 6000);
  for (const MeshData& mesh : {mesh_, unindexed(mesh_), boxes}) {
    const MeshLevels levels = levels_of(mesh);
    ASSERT_EQ(levels.pieces.size(), 16);
    for (const MeshPiece& piece : levels.pieces) {
      const test::OpenEdges border = test::open_edges(mesh, piece.levels.front().indices);
      EXPECT_GT(piece.levels.size(), 1);
      for (std::size_t level = 1; level < piece.levels.size(); ++level) {
        ASSERT_TRUE(test::open_edges(mesh, piece.levels[level].indices) == border) << "level " << level;
      }
    }
  }
}

TEST_F(Pieces, WholeMeshLevelsGoOnToAFewTrianglesWithHonestErrors) {
  const std::vector<DetailLevel> levels = chain_of(mesh_);
  ASSERT_FALSE(levels.empty());
  EXPECT_GT(triangles_in(levels.front()), 1000);
  EXPECT_LE(triangles_in(levels.back()), 64);
  for (const DetailLevel& level : levels) {
    expect_honest_on_unit_sphere(mesh_, level, 1 - std::pow(std::cos(std::numbers::pi / 256), 2));
    EXPECT_TRUE(test::open_edges(mesh_, level.indices).empty());
  }
}

// Runs each batch of jobs last to first, and can cancel after some number of them.
struct BackwardJobs : JobRunner {
  std::size_t cancel_after = ~std::size_t{0};
  std::size_t jobs_run = 0;
  std::atomic<bool> cancelled{false};

  void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
    while (count > 0) {
      cancelled = jobs_run++ >= cancel_after;
      job(--count);
    }
  }
  void run_in_background(std::function<void()> job) override { job(); }
};

std::vector<std::pair<float, Indices>> flattened(const MeshLevels& levels) {
  std::vector<std::pair<float, Indices>> all;
  const auto add = [&](const std::vector<DetailLevel>& chain) {
    for (const DetailLevel& level : chain) {
      all.emplace_back(level.error, level.indices);
    }
  };
  add(levels.coarser);
  for (const MeshPiece& piece : levels.pieces) {
    add(piece.levels);
  }
  return all;
}

TEST_F(Pieces, AreTheSameOnAnyRunner) {
  const auto expected = flattened(levels_of(mesh_));
  BackwardJobs backward;
  EXPECT_TRUE(flattened(geometry::build_levels(mesh_, backward, never)) == expected);
  EXPECT_TRUE(flattened(geometry::build_levels(mesh_, *default_jobs(), never)) == expected);
}

TEST_F(Pieces, CancellingAtAnyStageGivesNothing) {
  for (const std::size_t after : {0, 5, 20, 34, 45}) {
    BackwardJobs jobs;
    jobs.cancel_after = after;
    EXPECT_TRUE(flattened(geometry::build_levels(mesh_, jobs, jobs.cancelled)).empty()) << after;
  }
  EXPECT_TRUE(geometry::build_levels(shapes::sphere(), *serial_jobs(), std::atomic{true}).coarser.empty());
}

TEST_F(Pieces, OfAThinPipeEndBeforeItGrowsThinner) {
  const MeshData hoop = shapes::torus({.tube_radius = 0.01F, .segments = 2200, .tube_segments = 16});
  for (const MeshPiece& piece : levels_of(hoop).pieces) {
    EXPECT_GT(piece.levels.size(), 1);
    EXPECT_GT(test::area_of(hoop, piece.levels.back().indices),
              0.96 * test::area_of(hoop, piece.levels.front().indices));
  }
}

}  // namespace
}  // namespace myriad
