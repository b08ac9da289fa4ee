#pragma once

#include "scene/scene_state.hpp"

// Adding assets that have been checked.
namespace myriad::detail {

Ref add_mesh(SceneState& scene, MeshData data, std::string name);
Ref add_material(SceneState& scene, MaterialDesc desc);
Ref add_texture(SceneState& scene, ModelData::Texture texture);
Ref add_levels(SceneState& scene, LevelGroupDesc desc);

}  // namespace myriad::detail
