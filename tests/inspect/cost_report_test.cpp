#include <gmock/gmock.h>

#include <myriad/cost_report.hpp>
#include <myriad/shapes.hpp>

#include "scene/texels.hpp"

namespace myriad::test {
namespace {

TEST(CostReports, CountEachCopyAndEachMeshOnce) {
  Scene scene;
  const Mesh box = scene.add_mesh(shapes::box());
  for (int copy = 0; copy < 3; ++copy) {
    scene.add({.mesh = box});
  }
  const CostReport report = report_costs(scene);
  EXPECT_EQ(report.objects, 3);
  EXPECT_EQ(report.triangles, 36);
  EXPECT_EQ(report.stored_triangles, 12);
  EXPECT_TRUE(report.findings.empty());
}

TEST(CostReports, NameTheRarerMaterialOfASplitBatch) {
  Scene scene;
  const Mesh box = scene.add_mesh(shapes::box());
  scene.add({.mesh = box});
  scene.add({.mesh = box});
  scene.add({.mesh = box, .material = scene.add_material({.name = "Sign", .unlit = true})});
  const CostReport report = report_costs(scene);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].reason, "shader");
  EXPECT_EQ(report.findings[0].count, 1);
  EXPECT_THAT(report.findings[0].names, testing::ElementsAre("Sign"));
}

TEST(CostReports, CountTexturesInTheirFormats) {
  Scene scene;
  scene.add_texture(filled(TextureFormat::bc1, {4096, 4096}, {0}));
  scene.add_texture(filled(TextureFormat::rg16_float, {30, 10}, {0}));
  EXPECT_EQ(report_costs(scene).texture_bytes, (4096 * 4096 / 2) + (300 * 4 * 4 / 3));
}

TEST(CostReports, GeometryBytesAreThoseOfTheArrays) {
  MeshData triangle;
  triangle.positions.resize(3);
  triangle.uv0.resize(3);
  triangle.indices = {0, 1, 2};
  EXPECT_EQ(geometry_bytes(triangle), 3 * (12 + 8 + 4));
}

}  // namespace
}  // namespace myriad::test
