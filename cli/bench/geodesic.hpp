#pragma once

#include <cstdint>
#include <functional>
#include <myriad/mesh_data.hpp>

namespace myriad::cli {

/// A welded sphere of radius 1 and `20 * cuts²` even triangles, with positions alone.
/// Its vertices come in the order of three.js's IcosahedronGeometry, so that a hash of their index gives one shape.
[[nodiscard]] MeshData geodesic_sphere(std::uint32_t cuts);

/// Moves each vertex of a sphere of radius 1 to its own distance from the centre, and adds smooth normals.
[[nodiscard]] MeshData with_radii(MeshData sphere, const std::function<float(Vec3, std::uint32_t index)>& radius);

}  // namespace myriad::cli
