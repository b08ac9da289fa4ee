#pragma once

#include <algorithm>
#include <myriad/mesh_data.hpp>
#include <span>

#include "geometry/motion.hpp"

namespace myriad::geometry {

using Indices = std::vector<std::uint32_t>;

/// Some triangles of a mesh with vertices of their own, so that work on them costs nothing for the rest of the mesh.
/// Equal vertices are welded, and triangles with two corners that stay in one place are left out.
struct Patch {
  /// What the mesh lacks is zero. UVs are moved near 0, where the simplifier's squares keep their precision.
  struct Vertex {
    Vec3 position{0};
    Vec3 normal{0};
    Vec2 uv0{0};
    Vec2 uv1{0};
    Vec4 color{0};
    float handedness = 0;  ///< The tangent's w.
    Vec4 custom0{0};  ///< Their meaning is unknown, so each component is stretched to 0..1, and counts like a colour.
    Vec4 custom1{0};
    Motion motion{0};
    std::uint32_t motion_group = 0;  ///< Last, as it only keeps vertices apart, and is no attribute.
  };

  std::vector<Vertex> vertices;
  Indices indices;
  Indices sources;   ///< For each vertex, one of the mesh's that equals it.
  double scale = 1;  ///< Mesh units in one of the patch's. Positions are within -1..1, so their squares fit a float.

  Patch(const MeshData& mesh, std::span<const std::uint32_t> triangles);

  [[nodiscard]] const Vertex& corner(const Indices& triangles, std::size_t triangle, std::size_t which) const {
    return vertices[triangles[3 * triangle + which]];
  }
  template <class Value>
  [[nodiscard]] bool varies(Value Vertex::* attribute) const {
    return std::ranges::any_of(vertices,
                               [&](const Vertex& vertex) { return vertex.*attribute != vertices[0].*attribute; });
  }
  [[nodiscard]] double area(const Indices& triangles) const;
  /// The length on the surface of one unit of a UV set, over some triangles. Infinite where the UVs do not change.
  [[nodiscard]] float uv_length(std::span<const std::uint32_t> triangles, Vec2 Vertex::* set) const;
};

/// Numbers the distinct values of `indices` from 0, in place, and returns the value that each number stands for.
Indices renumber(Indices& indices);

/// Reorders triangles so that a GPU shades each vertex few times.
[[nodiscard]] Indices in_cache_order(Indices triangles);

}  // namespace myriad::geometry
