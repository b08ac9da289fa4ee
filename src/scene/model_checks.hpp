#pragma once

#include "scene/scene_state.hpp"

namespace myriad::detail {

/// Checks all of a model, and moves its nodes and scenes into a tree that fits `scene`. Errors give the path.
[[nodiscard]] ModelTree checked_tree(const SceneState& scene, ModelData& data);

}  // namespace myriad::detail
