#include <myriad/export.hpp>

#include "documents/document_fixture.hpp"
#include "scene/scene_state.hpp"
#include "scene/texels.hpp"

namespace myriad::test {
namespace {

class SavedAssets : public DocumentTest {
 protected:
  /// As a renderer does, once it has uploaded all.
  void upload() {
    detail::SceneState& state = detail::Access::state(scene);
    const std::function<bool(std::uint32_t)> holds_all = [](std::uint32_t) { return true; };
    state.publish();
    state.run_plugins(&detail::Plugin::uploaded, holds_all);
  }

  Mesh mesh = scene.add_mesh({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}, "wedge");
  Texture glow = scene.add_texture(filled<float>(TextureFormat::rgb32_float, {3, 2}, {40, 0.1F, 0}), "glow");
  Texture bumps = scene.add_texture(filled(TextureFormat::bc5, {8, 8}, {1, 2, 3, 4}));
  Node node =
      scene.add({.mesh = mesh, .material = scene.add_material({.normal_map = {bumps}, .emissive_map = {glow}})});
};

TEST_F(SavedAssets, TexturesKeepTheirFormats) {
  const Scene loaded = saved_and_loaded();
  const MaterialDesc desc = loaded.roots().at(0).material().desc();
  EXPECT_EQ(desc.emissive_map.texture.data(), glow.data());
  EXPECT_EQ(desc.normal_map.texture.data(), bumps.data());
}

TEST_F(SavedAssets, AReleasedOneFailsTheSaveAndLeavesTheOldFile) {
  const std::string before = save();
  glow.release_after_upload();
  upload();
  EXPECT_TRUE(refuses([&] { return save(); }, "the data of the texture \"glow\""));
  glow.set(Image::filled({1, 1}));
  mesh.release_after_upload();
  upload();
  EXPECT_TRUE(refuses([&] { return save(); }, "the data of the mesh \"wedge\""));
  EXPECT_EQ(text_of("out.scene.json"), before);
}

TEST_F(SavedAssets, AReleasedOneThatHasItsOwnFileIsNamed) {
  save_model({.meshes = {{"wedge", mesh.data()}}, .nodes = {{.parts = {{0}}}}, .scenes = {{.roots = {0}}}},
             folder / "wedge.glb");
  scene.clear();
  open_file(scene, folder / "wedge.glb");
  scene.meshes().at(0).release_after_upload();
  upload();
  ASSERT_FALSE(scene.meshes()[0].has_data());
  save();
  Scene loaded;
  open_file(loaded, folder / "out.scene.json");
  EXPECT_EQ(loaded.meshes().at(0).data().positions.size(), 3);
}

}  // namespace
}  // namespace myriad::test
