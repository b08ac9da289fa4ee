#pragma once

#include <cstddef>
#include <cstdint>
#include <myriad/mesh_data.hpp>
#include <vector>

// Reading a valid mesh the same way, whichever of its optional arrays it has.

namespace myriad::geometry {

/// Of one point, line or triangle.
[[nodiscard]] constexpr std::size_t corners_of(Topology topology) {
  if (topology == Topology::points) {
    return 1;
  }
  return topology == Topology::lines ? 2 : 3;
}

/// The number of its indices, or with none, of its vertices.
[[nodiscard]] inline std::size_t corner_count(const MeshData& mesh) {
  return mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size();
}

[[nodiscard]] inline std::uint32_t vertex_at(const MeshData& mesh, std::size_t corner) {
  return mesh.indices.empty() ? static_cast<std::uint32_t>(corner) : mesh.indices[corner];
}

/// Calls `visit(joint, weight)` for each joint that influences the vertex. The weights need not sum to 1.
template <class Visit>
void for_each_joint(const MeshData& mesh, std::size_t vertex, const Visit& visit) {
  for (const std::vector<JointWeights>* set : {&mesh.skin0, &mesh.skin1}) {
    for (int lane = 0; lane < 4 && !set->empty(); ++lane) {
      if (const JointWeights& entry = (*set)[vertex]; entry.weights[lane] > 0) {
        visit(entry.joints[lane], entry.weights[lane]);
      }
    }
  }
}

}  // namespace myriad::geometry
