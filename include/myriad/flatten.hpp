#pragma once

#include <myriad/scene.hpp>

// A scene's objects as they stand, for saving them as a model. The browser's build lacks it.
namespace myriad {

/// The scene's visible objects, lights and cameras as a model with no hierarchy and no motion, for `save_model`.
/// Each node's colour and material override go into a material of its own; your own shaders are left out. Groups stay
/// only if they have properties. It copies the meshes and textures that are used.
[[nodiscard]] ModelData flatten(const Scene& scene);

/// The mesh and material that a part shows at full detail: its own, or those of its level group's first level.
[[nodiscard]] Part finest_level(const Part& part);

}  // namespace myriad
