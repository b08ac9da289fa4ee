#pragma once

#include <atomic>
#include <myriad/jobs.hpp>
#include <myriad/mesh_data.hpp>

namespace myriad::geometry {

/// Whether the mesh has enough triangles for levels to save anything.
[[nodiscard]] bool worth_levels(const MeshData& mesh);

/// A mesh that cannot be simplified gets no levels; nor does one in which many thousands of triangles meet at a point.
/// With no indices, its first level may be all its triangles on shared vertices, with no error. One that can be
/// deformed gets no pieces. The same for any runner. Once `cancelled` is set it returns soon, with nothing.
/// `on_piece` is told the share of the mesh that each finished piece is, on any thread. It may throw.
[[nodiscard]] MeshLevels build_levels(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled,
                                      const std::function<void(double share)>& on_piece = {});

}  // namespace myriad::geometry
