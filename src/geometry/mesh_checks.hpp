#pragma once

#include <myriad/mesh_data.hpp>
#include <span>

namespace myriad::geometry {

/// Raises `invalid_argument` unless attribute lengths agree, indices are in range, the count fits the topology, and
/// every value is finite. An empty mesh is valid.
void validate(const MeshData& mesh);

[[nodiscard]] Bounds bounds_of(std::span<const Vec3> positions);

}  // namespace myriad::geometry
