#pragma once

#include "geometry/area_meter.hpp"

// An error of one pixel is not enough: small objects that each lose a pixel of outline lose half their area.
namespace myriad::geometry {

/// A level as it is drawn. `bounds` are as for Swelling.
[[nodiscard]] Surface surface_of(const MeshData& mesh, const DetailLevel& level, const Bounds& bounds);

/// Swells each level until it covers as much of a picture as `reference` does, and drops those that cannot.
void keep_area(const MeshData& mesh, const Surface& reference, const Bounds& bounds, std::vector<DetailLevel>& levels);

/// For a piece that shares a border, and so cannot swell: ends its levels where they have grown too thin.
void drop_thin_levels(const MeshData& mesh, const Surface& reference, const Bounds& bounds,
                      std::vector<DetailLevel>& levels);

}  // namespace myriad::geometry
