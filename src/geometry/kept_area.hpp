#pragma once

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// Swells each level until it covers as much of a picture as `reference` does, and drops those that cannot. An error
/// of one pixel is not enough: small objects that each lose a pixel of outline lose half their area.
void keep_area(const MeshData& mesh, const Indices& reference, std::vector<DetailLevel>& levels);

}  // namespace myriad::geometry
