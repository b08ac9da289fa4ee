#pragma once

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// For triangles that are mostly small loose parts, such as leaves: without one of every two neighbouring parts.
/// A simplifier would take all that are alike from one side first. Empty for other triangles.
[[nodiscard]] Indices thinned(const Patch& patch, const Indices& level);

}  // namespace myriad::geometry
