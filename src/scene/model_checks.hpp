#pragma once

#include "scene/scene_state.hpp"

namespace myriad::detail {

/// Checks all of a model, and moves its nodes and scenes into a tree that fits `scene`. Errors give the path.
[[nodiscard]] ModelTree checked_tree(const SceneState& scene, ModelData& data);

// From a file's up axis and unit to a scene's. `scale` is the scene's units in one of the file's.
[[nodiscard]] std::optional<Conversion> conversion(UpAxis from, UpAxis to, double scale);
[[nodiscard]] Light converted(Light light, double scale);
[[nodiscard]] Lens converted(Lens lens, double scale);

}  // namespace myriad::detail
