#include <cmath>
#include <myriad/shapes.hpp>

#include "geometry/mesh_checks.hpp"
#include "geometry/surface_measures.hpp"
#include "math/expect.hpp"

namespace myriad {
namespace {

using test::refuses;
constexpr double pi = std::numbers::pi;

struct KnownShape {
  const char* name;
  MeshData mesh;
  DVec3 size;
  double area;
  double volume;  // 0 for an open one.
};

const std::vector<KnownShape>& known_shapes() {
  static const std::vector<KnownShape> all{
      {"box", shapes::box({1, 2, 3}), {1, 2, 3}, 22, 6},
      {"sphere", shapes::sphere({2, 64, 32}), {4, 4, 4}, 16 * pi, 32 * pi / 3},
      {"plane", shapes::plane({{2, 3}, 4, 5}), {2, 0, 3}, 6, 0},
      {"cylinder", shapes::cylinder({1, 3, 64}), {2, 3, 2}, 8 * pi, 3 * pi},
      {"open cylinder", shapes::cylinder({1, 3, 64, false}), {2, 3, 2}, 6 * pi, 0},
      {"cone", shapes::cone({3, 4, 64}), {6, 4, 6}, 24 * pi, 12 * pi},
      {"open cone", shapes::cone({3, 4, 64, false}), {6, 4, 6}, 15 * pi, 0},
      {"capsule", shapes::capsule({1, 5, 64, 16}), {2, 5, 2}, 10 * pi, 13 * pi / 3},
      {"round capsule", shapes::capsule({1, 2, 64, 16}), {2, 2, 2}, 4 * pi, 4 * pi / 3},
      {"torus", shapes::torus({3, 1, 64, 64}), {8, 2, 8}, 12 * pi * pi, 6 * pi * pi},
  };
  return all;
}

TEST(Shapes, HaveTheirSizeAreaAndVolume) {
  for (const auto& [name, mesh, size, area, volume] : known_shapes()) {
    SCOPED_TRACE(name);
    geometry::validate(mesh);
    EXPECT_EQ(geometry::bounds_of(mesh.positions), (Bounds{-size / 2.0, size / 2.0}));
    EXPECT_NEAR(test::area_of(mesh, mesh.indices), area, area * 0.005);
    if (volume > 0) {
      EXPECT_NEAR(test::volume_of(mesh, mesh.indices), volume, volume * 0.005);
    }
    EXPECT_EQ(test::open_edges(mesh, mesh.indices).empty(), volume > 0);
  }
}

TEST(Shapes, NormalsAreUnitAndFaceTheFront) {
  for (const KnownShape& shape : known_shapes()) {
    const MeshData& mesh = shape.mesh;
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
      const DVec3 front = glm::normalize(test::triangle_of(mesh, mesh.indices, corner / 3).cross());
      const DVec3 normal = mesh.normals[mesh.indices[corner]];
      ASSERT_NEAR(glm::length(normal), 1, 1e-6) << shape.name;
      ASSERT_GT(glm::dot(normal, front), 0.99) << shape.name;
    }
  }
}

TEST(Shapes, ImagesAreNotMirrored) {
  for (const KnownShape& shape : known_shapes()) {
    const MeshData& mesh = shape.mesh;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const Vec2 origin = mesh.uv0[mesh.indices[first]];
      const Vec2 a = mesh.uv0[mesh.indices[first + 1]] - origin;
      const Vec2 b = mesh.uv0[mesh.indices[first + 2]] - origin;
      ASSERT_LT(a.x * b.y - a.y * b.x, 0) << shape.name;  // Anticlockwise, with v downward.
      ASSERT_EQ(origin, glm::clamp(origin, 0.F, 1.F)) << shape.name;
    }
  }
}

TEST(Shapes, ImagesAreUpright) {
  const MeshData box = shapes::box();
  ASSERT_EQ(box.positions.size(), 24);
  for (std::size_t vertex = 0; vertex < 24; ++vertex) {
    if (box.normals[vertex].y == 0) {
      EXPECT_EQ(box.uv0[vertex].y, 0.5F - box.positions[vertex].y);
    }
  }
  const MeshData plane = shapes::plane();
  EXPECT_EQ(plane.positions[0], (Vec3{-0.5F, 0, -0.5F}));
  EXPECT_EQ(plane.uv0[0], Vec2{0});
  const MeshData sphere = shapes::sphere();
  for (std::size_t vertex = 0; vertex < sphere.positions.size(); ++vertex) {
    EXPECT_NEAR(sphere.positions[vertex].y, 0.5 * std::cos(sphere.uv0[vertex].y * pi), 1e-6);
  }
}

TEST(Shapes, CoarsestOnesAreClosed) {
  const MeshData sphere = shapes::sphere({.segments = 4, .rings = 2});
  EXPECT_EQ(sphere.indices.size(), 8 * 3);
  EXPECT_NEAR(test::volume_of(sphere, sphere.indices), 1.0 / 6, 1e-7);
  for (const MeshData& mesh : {shapes::cone({.segments = 3}), shapes::capsule({.segments = 3, .rings = 1}),
                               shapes::torus({.segments = 3, .tube_segments = 3})}) {
    EXPECT_TRUE(test::open_edges(mesh, mesh.indices).empty());
  }
}

TEST(Shapes, ReuseVerticesWhileTheyAreCached) {
  EXPECT_LT(test::vertices_per_triangle(shapes::sphere({.segments = 64, .rings = 32}).indices), 0.8);
  EXPECT_LT(test::vertices_per_triangle(shapes::plane({.columns = 64, .rows = 64}).indices), 0.8);
}

TEST(Shapes, BadParametersAreNamed) {
  EXPECT_TRUE(refuses([] { return shapes::box({1, 0, 1}); }, "box's size"));
  EXPECT_TRUE(refuses([] { return shapes::sphere({.radius = NAN}); }, "radius"));
  EXPECT_TRUE(refuses([] { return shapes::sphere({.rings = 1}); }, "rings must be at least 2"));
  EXPECT_TRUE(refuses([] { return shapes::plane({.columns = 0}); }, "columns"));
  EXPECT_TRUE(refuses([] { return shapes::cylinder({.height = -1}); }, "height"));
  EXPECT_TRUE(refuses([] { return shapes::cone({.segments = 2}); }, "segments"));
  EXPECT_TRUE(refuses([] { return shapes::capsule({.radius = 1, .height = 1}); }, "twice its radius"));
  EXPECT_TRUE(refuses([] { return shapes::torus({.radius = 1, .tube_radius = 1}); }, "less than its radius"));
  EXPECT_TRUE(refuses([] { return shapes::sphere({.segments = ~0U, .rings = ~0U}); }, "32 bits", ErrorCode::limit));
}

bool is_refused(const MeshData& mesh, const std::string& words) {
  return refuses([&] { geometry::validate(mesh); }, words);
}

TEST(MeshChecks, EmptyMeshIsValidAndHasEmptyBounds) {
  EXPECT_NO_THROW(geometry::validate({}));
  EXPECT_TRUE(geometry::bounds_of({}).empty());
}

TEST(Shapes, ALargeOneIsClosedOnAllCores) {
  const MeshData ring = shapes::torus({.segments = 300, .tube_segments = 100});
  EXPECT_TRUE(geometry::is_closed(ring, ring.indices.size(), *default_jobs()));
  EXPECT_FALSE(geometry::is_closed(ring, ring.indices.size() - 3, *default_jobs()));
}

TEST(MeshChecks, ShapesWithAVolumeAreClosedUntilATriangleIsMissing) {
  for (const KnownShape& shape : known_shapes()) {
    SCOPED_TRACE(shape.name);
    EXPECT_EQ(geometry::is_closed(shape.mesh, shape.mesh.indices.size()), shape.volume > 0);
    EXPECT_FALSE(geometry::is_closed(shape.mesh, shape.mesh.indices.size() - 3));
  }
  for (const MeshData& odd :
       {shapes::box({0.3F, 0.7F, 1.1F}), shapes::sphere({0.3F, 7, 5}), shapes::cone({0.3F, 0.7F, 7}),
        shapes::cylinder({0.3F, 0.7F, 11}), shapes::capsule({0.3F, 1.1F, 7, 3}), shapes::torus({0.7F, 0.3F, 7, 5})}) {
    EXPECT_TRUE(geometry::is_closed(odd, odd.indices.size()));
  }
}

TEST(MeshChecks, MeshWithoutIndicesIsClosedUntilATriangleIsTurnedOver) {
  const MeshData box = shapes::box();
  MeshData loose;
  for (const std::uint32_t index : box.indices) {
    loose.positions.push_back(box.positions[index]);
  }
  EXPECT_TRUE(geometry::is_closed(loose, 36));
  EXPECT_FALSE(geometry::is_closed(loose, 0));
  std::swap(loose.positions[0], loose.positions[1]);
  EXPECT_FALSE(geometry::is_closed(loose, 36));
}

TEST(MeshChecks, CountMustFitTheTopology) {
  const std::vector<Vec3> five(5);
  EXPECT_TRUE(is_refused({.positions = five}, "5 positions and no indices"));
  EXPECT_TRUE(is_refused({.topology = Topology::lines, .positions = five, .indices = {0, 1, 2}}, "multiple of 2"));
  EXPECT_NO_THROW(geometry::validate({.topology = Topology::points, .positions = five}));
}

TEST(MeshChecks, FaultsAreNamedWithTheirPlace) {
  const std::vector<Vec3> three(3);
  EXPECT_TRUE(is_refused({.positions = three, .indices = {0, 3, 1}}, "indices[1] is 3"));
  EXPECT_TRUE(is_refused({.indices = {0, 0, 0}}, "past its 0 positions"));
  EXPECT_TRUE(is_refused({.positions = three, .uv1 = {{0, 0}}}, "1 uv1 for 3 positions"));
  EXPECT_TRUE(is_refused({.positions = {{0, 0, 0}, {0, 0, 0}, {0, INFINITY, 0}}}, "positions[2] is not finite"));
  EXPECT_TRUE(is_refused({.positions = three, .colors = {{}, {.a = NAN}, {}}}, "colors[1] is not finite"));
}

TEST(MeshChecks, SkinsAndMorphTargetsMustFitTheVertices) {
  const std::vector<Vec3> three(3);
  const std::vector<JointWeights> skin(3, {{0xffff, 0xffff, 0, 0}, {1, 2, 0, 0}});
  EXPECT_NO_THROW(geometry::validate({.positions = three, .skin0 = skin, .skin1 = skin, .morph_targets = {{}}}));
  EXPECT_TRUE(is_refused({.positions = three, .skin1 = skin}, "skin1 but no skin0"));
  EXPECT_TRUE(is_refused({.positions = three, .skin0 = {skin[0]}}, "1 skin0 for 3 positions"));
  EXPECT_TRUE(is_refused({.positions = three, .skin0 = {{}, {.weights = Vec4{NAN}}, {}}}, "skin0[1] is not finite"));
  EXPECT_TRUE(is_refused({.positions = three, .skin0 = skin, .skin1 = {{}, {}, {.weights = {2, -1, 0, 0}}}},
                         "skin1[2] has a negative weight"));
  EXPECT_TRUE(is_refused({.positions = three, .morph_targets = {{}, {.normals = {Vec3{0}}}}},
                         "1 morph_targets[1].normals for 3 positions"));
}

}  // namespace
}  // namespace myriad
