#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <myriad/mesh_data.hpp>
#include <vector>

namespace myriad::test {

using Indices = std::vector<std::uint32_t>;

struct Triangle {
  DVec3 a;
  DVec3 b;
  DVec3 c;
  [[nodiscard]] DVec3 cross() const { return glm::cross(b - a, c - a); }
};

inline Triangle triangle_of(const MeshData& mesh, const Indices& indices, std::size_t triangle) {
  return {mesh.positions[indices[3 * triangle]], mesh.positions[indices[3 * triangle + 1]],
          mesh.positions[indices[3 * triangle + 2]]};
}

inline double area_of(const MeshData& mesh, const Indices& indices) {
  double area = 0;
  for (std::size_t index = 0; index < indices.size() / 3; ++index) {
    area += glm::length(triangle_of(mesh, indices, index).cross()) / 2;
  }
  return area;
}

/// Positive for a closed surface whose fronts face outward.
inline double volume_of(const MeshData& mesh, const Indices& indices) {
  double volume = 0;
  for (std::size_t index = 0; index < indices.size() / 3; ++index) {
    const Triangle triangle = triangle_of(mesh, indices, index);
    volume += glm::dot(triangle.a, triangle.cross()) / 6;
  }
  return volume;
}

/// By trying every triangle, in doubles.
inline double distance_to(const MeshData& mesh, const Indices& indices, DVec3 point) {
  double least = INFINITY;
  for (std::size_t index = 0; index < indices.size() / 3; ++index) {
    const test::Triangle triangle = test::triangle_of(mesh, indices, index);
    const DVec3 normal = triangle.cross();
    bool above = true;
    for (const auto& [from, to] :
         {std::pair{triangle.a, triangle.b}, {triangle.b, triangle.c}, {triangle.c, triangle.a}}) {
      const DVec3 edge = to - from;
      const double along = std::clamp(glm::dot(point - from, edge) / glm::dot(edge, edge), 0.0, 1.0);
      least = std::min(least, glm::distance(point, from + along * edge));
      above = above && glm::dot(glm::cross(edge, point - from), normal) > 0;
    }
    if (above) {
      least = std::min(least, std::abs(glm::dot(point - triangle.a, glm::normalize(normal))));
    }
  }
  return least;
}

/// Calls `visit` with a function that blends any attribute, at 15 points of each triangle.
template <class Visit>
void for_points_on(const Indices& indices, Visit visit) {
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    for (int b = 0; b <= 4; ++b) {
      for (int c = 0; b + c <= 4; ++c) {
        const Vec3 weights = Vec3{4 - b - c, b, c} / 4.F;
        visit([&](const auto& values) {
          return values[indices[first]] * weights.x + values[indices[first + 1]] * weights.y +
                 values[indices[first + 2]] * weights.z;
        });
      }
    }
  }
}

/// By the positions of their ends: how many more triangles run along an edge one way than the other, where any do.
using OpenEdges = std::map<std::array<float, 6>, int>;

inline OpenEdges open_edges(const MeshData& mesh, const Indices& indices) {
  OpenEdges edges;
  for (std::size_t corner = 0; corner < indices.size(); ++corner) {
    const Vec3 from = mesh.positions[indices[corner]];
    const Vec3 to = mesh.positions[indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
    const std::array forward{from.x, from.y, from.z, to.x, to.y, to.z};
    const std::array backward{to.x, to.y, to.z, from.x, from.y, from.z};
    const auto edge = edges.try_emplace(std::min(forward, backward)).first;
    edge->second += forward < backward ? 1 : -1;
    if (edge->second == 0 || from == to) {
      edges.erase(edge);
    }
  }
  return edges;
}

/// How many vertices a GPU that remembers the last 16 shades for each triangle: 0.5 at best, 3 at worst.
inline double vertices_per_triangle(const Indices& indices) {
  std::deque<std::uint32_t> cache(16, ~0U);
  double misses = 0;
  for (const std::uint32_t index : indices) {
    if (std::ranges::find(cache, index) == cache.end()) {
      cache.pop_front();
      cache.push_back(index);
      ++misses;
    }
  }
  return 3 * misses / static_cast<double>(indices.size());
}

}  // namespace myriad::test
