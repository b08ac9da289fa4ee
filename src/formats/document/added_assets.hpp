#pragma once

#include <myriad/scene.hpp>

namespace myriad::formats::document {

/// The assets that one load of a document made for its nodes. Those of a registry, which loads share, are not here.
struct AddedAssets {
  std::vector<Model> models;
  std::vector<LevelGroup> level_groups;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Texture> textures;
  std::vector<Shader> shaders;

  /// The model, and all in it.
  void add(Model model);
  /// Removes those that nothing in the scene uses. Costs O(its level groups, materials and emitters).
  void remove_unused(Scene& scene) const;
};

}  // namespace myriad::formats::document
