#pragma once

#include <myriad/scene.hpp>

namespace myriad::cli {

/// The scene's visible objects, lights and cameras as they stand, as a model with no hierarchy and no motion.
/// Groups stay only if they have properties.
[[nodiscard]] ModelData flatten(const Scene& scene);

}  // namespace myriad::cli
