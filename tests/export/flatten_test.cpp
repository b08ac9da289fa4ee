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

TEST(Flatten, AMapWhoseTextureWasRemovedIsLeftOut) {
  Scene scene;
  const Texture kept = scene.add_texture(Image::filled({1, 1}));
  const Texture removed = scene.add_texture(Image::filled({2, 2}));
  scene.add({.mesh = scene.add_mesh(shapes::box()),
             .material = scene.add_material({.base_color_map = {removed}, .normal_map = {kept}})});
  scene.remove(removed);

  const ModelData flat = flatten(scene);
  ASSERT_EQ(flat.textures.size(), 1);
  EXPECT_EQ(flat.textures[0].image.width, 1);
  EXPECT_EQ(flat.materials.at(0).textures[0], std::nullopt);
  EXPECT_EQ(flat.materials.at(0).textures[2], 0);
}

}  // namespace
}  // namespace myriad::test
