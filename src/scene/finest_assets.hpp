#pragma once

#include "scene/scene_state.hpp"

namespace myriad::detail {

struct FinestAssets {
  Ref mesh;
  Ref material;  ///< Empty for the default one.
};

/// What an appearance draws at full detail. Nothing if one of the two was removed.
[[nodiscard]] inline std::optional<FinestAssets> finest_assets(const SceneState& scene, const AppearanceKey& key) {
  FinestAssets assets{key.mesh, key.material};
  if (const LevelGroupAsset* group = scene.level_groups.find(key.levels)) {
    const Level& finest = group->desc.levels.front();
    assets = {Access::ref(finest.mesh), finest.material ? Access::ref(finest.material) : key.material};
  }
  if (scene.meshes.find(assets.mesh) == nullptr ||
      (assets.material && scene.materials.find(assets.material) == nullptr)) {
    return {};
  }
  return assets;
}

}  // namespace myriad::detail
