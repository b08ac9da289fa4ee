#include <gtest/gtest.h>

#include <myriad/export.hpp>
#include <myriad/files.hpp>
#include <myriad/flatten.hpp>
#include <myriad/shapes.hpp>

namespace myriad::test {
namespace {

TEST(Flatten, VisibleObjectsKeepTheirPlacesAndColorsAndShareTheirMesh) {
  Scene scene;
  const Mesh box = scene.add_mesh(shapes::box());
  const Node parent = scene.add({.mesh = box, .position = {10, 0, 0}});
  const Node child = scene.add({.mesh = box, .position = {0, 2, 0}, .parent = parent});
  child.set_color({1, 0, 0});
  scene.add({.mesh = box}).set_visible(false);

  const ModelData flat = read_model(write_glb(flatten(scene)));
  ASSERT_EQ(flat.nodes.size(), 2);
  EXPECT_EQ(flat.meshes.size(), 1);
  EXPECT_EQ(flat.scenes.at(0).roots.size(), 2);
  ASSERT_EQ(flat.materials.size(), 2);
  EXPECT_EQ(flat.materials[1].desc.base_color, (Color{1, 0, 0}));

  Scene copy;
  copy.spawn(copy.add_model(flat));
  EXPECT_EQ(copy.bounds().min, (DVec3{9.5, -0.5, -0.5}));
  EXPECT_EQ(copy.bounds().max, (DVec3{10.5, 2.5, 0.5}));
}

}  // namespace
}  // namespace myriad::test
