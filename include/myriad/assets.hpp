#pragma once

#include <functional>
#include <memory>
#include <myriad/scene.hpp>
#include <string>
#include <string_view>

namespace myriad {

namespace formats::document {
struct Registry;
}

/// The names by which scene documents know meshes, materials and textures. Each is built when a scene first uses it,
/// and once for that scene; a save then writes its name in place of its data, unless it was edited.
/// It starts with the meshes "cube", "sphere", "ground" and "plane", and the material "lit-shadow".
/// A plain value, and cheap to copy. Builders run on the thread that uses the scene.
class Assets {
 public:
  Assets();

  // A name that is taken gets the new builder.
  void add_mesh(const std::string& name, std::function<MeshData()> build);
  void add_texture(const std::string& name, std::function<Image()> build);
  void add_material(const std::string& name, MaterialDesc desc);
  /// For a material with maps or a shader: `build` may ask `assets` for textures, and add what it needs to `scene`.
  void add_material(const std::string& name, std::function<MaterialDesc(Scene& scene, const Assets& assets)> build);

  // An unknown name raises an error that gives the nearest known one.
  [[nodiscard]] Mesh mesh(Scene& scene, std::string_view name) const;
  [[nodiscard]] Material material(Scene& scene, std::string_view name) const;
  [[nodiscard]] Texture texture(Scene& scene, std::string_view name) const;

 private:
  friend formats::document::Registry;
  std::shared_ptr<formats::document::Registry> registry_;
};

}  // namespace myriad
