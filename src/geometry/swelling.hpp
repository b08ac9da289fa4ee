#pragma once

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// The least length of the sum of a sheet's area vectors, as a share of its area.
inline constexpr double least_facing_of_a_sheet = 0.6;

/// For each place, the first of those that triangles join it to. `places` has each vertex's, as the first vertex there.
[[nodiscard]] Indices connected_parts(const Indices& triangles, const Indices& places);

/// Of the vertices that its triangles use.
[[nodiscard]] Bounds used_bounds(const MeshData& mesh);
/// The same for a run of its corners.
[[nodiscard]] Bounds used_bounds(const MeshData& mesh, std::size_t first, std::size_t count);

/// A level with vertices of its own, and the way in which each moves outward. Cooked files store only how far, so
/// these rules are a part of their format: docs/files.md has them.
class Swelling {
 public:
  /// `bounds` are the used bounds of the mesh or the piece, which no vertex leaves.
  Swelling(const MeshData& mesh, Indices level, const Bounds& bounds);

  [[nodiscard]] Vec3 position(std::size_t vertex, float swell) const;

  Indices indices;
  Indices sources;  ///< The mesh's vertex for each of its own.

 private:
  Bounds bounds_;
  std::vector<Vec3> positions_;
  std::vector<DVec3> steps_;
};

}  // namespace myriad::geometry
