#pragma once

#include <atomic>
#include <myriad/jobs.hpp>

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// A large mesh's triangles, in compact groups that become its pieces. Small loose parts, such as leaves, stay whole
/// and in regions of their own, which then share no border.
struct Regions {
  /// Once `cancelled` is set, the result means nothing.
  Regions(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled);

  std::vector<Indices> triangles;
  std::vector<bool> shared;  ///< For each vertex, whether two regions touch its position.
};

}  // namespace myriad::geometry
