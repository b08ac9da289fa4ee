#pragma once

#include <unordered_map>
#include <unordered_set>

#include "formats/document/record.hpp"
#include "formats/file_io.hpp"
#include "scene/rigs/rig_asset.hpp"

namespace myriad::detail {
struct SceneState;
}

namespace myriad::formats::document {

/// Gathers a scene's assets into the ModelData of one companion. Each goes in once.
class GlbBuilder {
 public:
  using Index = ModelData::Index;
  struct Share {
    PlayerRecord::Run nodes;
    PlayerRecord::Run clips;
  };

  /// For assets of no model.
  GlbBuilder(const SceneOptions& scene, std::vector<std::string>& warnings);
  /// A model as it is now, with its assets in their order.
  GlbBuilder(Model model, std::vector<std::string>& warnings);

  Index add(Mesh mesh);
  Index add(Material material);
  Index add(Texture texture);
  /// Adds the textures that the material's maps name, and puts their indices in the place of the handles.
  void add_textures(ModelData::Material& material);
  /// The bones and clips of a player of no model.
  Share add(const detail::RigAsset& player);

  [[nodiscard]] bool holds(Mesh mesh) const { return meshes_.contains(mesh); }
  [[nodiscard]] bool holds(Material material) const { return materials_.contains(material); }
  [[nodiscard]] bool holds(Texture texture) const { return textures_.contains(texture); }
  [[nodiscard]] bool empty() const {
    return meshes_.empty() && materials_.empty() && textures_.empty() && shares_.empty();
  }
  /// Whether the model's copies are rotated to the other up axis, although the model has the scene's own.
  [[nodiscard]] bool is_turned() const { return is_turned_; }
  /// The materials that have shaders, which no .glb holds.
  [[nodiscard]] const std::vector<std::pair<Index, Shader>>& shaders() const { return shaders_; }
  /// These give up the data, and keep the indices. It has the copyright and the properties of every model that an
  /// asset came from.
  [[nodiscard]] ModelData take();
  [[nodiscard]] Bytes take_glb(const std::shared_ptr<JobRunner>& jobs);

 private:
  void credit(const std::shared_ptr<const detail::Attribution>& source);
  void add_tree(const detail::SceneState& scene, const detail::ModelAsset& model);
  [[nodiscard]] std::optional<ModelData::Part> packed_part(const detail::SceneState& scene,
                                                           const detail::ModelAsset& model,
                                                           const ModelData::Part& part);
  [[nodiscard]] std::optional<Index> add_levels(LevelGroup group);

  ModelData data_;
  double unit_ = 1;  // the scene's units in one of the data's
  std::vector<std::string>* warnings_;
  std::unordered_map<Mesh, Index> meshes_;
  std::unordered_map<Material, Index> materials_;
  std::unordered_map<Texture, Index> textures_;
  std::unordered_map<LevelGroup, Index> groups_;
  std::unordered_map<const detail::RigAsset*, Share> shares_;
  std::vector<std::pair<Index, Shader>> shaders_;
  bool is_model_ = false;
  bool is_turned_ = false;
  std::vector<std::shared_ptr<const detail::Attribution>> sources_;  // for a model, its own is the first
  std::unordered_set<const detail::Attribution*> credited_;
};

/// Whether the group and all that it names are still there.
[[nodiscard]] bool is_whole(LevelGroup group);

}  // namespace myriad::formats::document
