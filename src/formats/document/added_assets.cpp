#include "formats/document/added_assets.hpp"

#include <algorithm>
#include <unordered_set>

#include "scene/handles.hpp"

namespace myriad::formats::document {
namespace {

/// Which assets others refer to. Generations count for each kind, so each has a set of its own.
class Referenced {
 public:
  template <class H>
  void add(H asset) {
    std::get<std::unordered_set<H>>(sets_).insert(asset);
  }
  template <class H>
  void add(const std::vector<H>& assets) {
    std::get<std::unordered_set<H>>(sets_).insert(assets.begin(), assets.end());
  }

  /// Removes those that neither an asset nor a node uses.
  template <class H>
  void remove_others(Scene& scene, const std::vector<H>& assets) const {
    for (const H asset : assets) {
      bool stays = !asset.alive() || std::get<std::unordered_set<H>>(sets_).contains(asset);
      if constexpr (requires { detail::asset_of(asset).usage; }) {
        stays = stays || detail::asset_of(asset).usage.users > 0;
      }
      if (!stays) {
        scene.remove(asset);
      }
    }
  }

 private:
  std::tuple<std::unordered_set<LevelGroup>, std::unordered_set<Mesh>, std::unordered_set<Material>,
             std::unordered_set<Texture>, std::unordered_set<Shader>>
      sets_;
};

}  // namespace

void AddedAssets::add(Model model) {
  const auto append = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
  models.push_back(model);
  append(level_groups, detail::handles_of<LevelGroup>(model, &detail::ModelAsset::level_groups));
  append(meshes, model.meshes());
  append(materials, model.materials());
  append(textures, model.textures());
}

// Each kind goes before those that it refers to.
void AddedAssets::remove_unused(Scene& scene) const {
  detail::SceneState& state = detail::Access::state(scene);
  Referenced referenced;
  for (const Model model : models) {
    if (!model.alive()) {
      continue;
    }
    if (std::ranges::any_of(detail::handles_of<Node>(model, &detail::ModelAsset::spawned), &Node::alive)) {
      referenced.add(detail::handles_of<LevelGroup>(model, &detail::ModelAsset::level_groups));
      referenced.add(model.meshes());
      referenced.add(model.materials());
      referenced.add(model.textures());
    } else {
      state.models.remove(detail::Access::ref(model).index);
    }
  }
  referenced.remove_others(scene, level_groups);

  state.level_groups.for_each([&](std::uint32_t index) {
    for (const Level& level : state.level_groups[index].desc.levels) {
      referenced.add(level.mesh);
      referenced.add(level.material);
    }
  });
  referenced.remove_others(scene, meshes);
  referenced.remove_others(scene, materials);
  if (textures.empty() && shaders.empty()) {
    return;
  }

  state.materials.for_each([&](std::uint32_t index) {
    const MaterialDesc& desc = state.materials[index].desc;
    referenced.add(desc.shader);
    for (const auto map : material_maps) {
      referenced.add((desc.*map).texture);
    }
  });
  for (const auto& emitter : state.emitters) {
    referenced.add(emitter.second.desc.texture);
  }
  referenced.remove_others(scene, textures);
  referenced.remove_others(scene, shaders);
}

}  // namespace myriad::formats::document
