#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/patch.hpp"

namespace myriad::geometry {

struct TriangleCenter {
  Vec3 position;
  std::uint32_t triangle;
};

/// Moves the `count` centres that lie first along their longest axis to the front.
void split_in_space(std::span<TriangleCenter> centers, std::size_t count);

/// Finds the triangles of a patch that are near a point.
class TriangleTree {
 public:
  struct Triangle {
    Vec3 origin;
    Vec3 first_edge;
    Vec3 second_edge;
    float width;          ///< The root of its area.
    std::uint32_t index;  ///< In the list that the tree was made from.

    [[nodiscard]] Vec3 at(Vec2 weights) const { return origin + weights.x * first_edge + weights.y * second_edge; }
    /// How far along each edge its nearest point to `point` is.
    [[nodiscard]] Vec2 nearest(Vec3 point) const;
  };

  /// There must be at least one triangle.
  TriangleTree(const Patch& patch, const Indices& indices);

  /// Neighbours in this list are mostly near each other.
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

  /// The least `cost(triangle, weights of its nearest point, distance to it)`, which must be at least that distance.
  /// It stops at the first that is within `enough`. It starts at `hint`, and leaves the best one's place there.
  template <class Cost>
  float least_cost(Vec3 point, float enough, std::uint32_t& hint, const Cost& cost) const;

 private:
  // The first child follows its parent. A leaf has no second child.
  struct Node {
    Vec3 min;
    std::uint32_t second_child;
    Vec3 max;
    std::uint32_t first_triangle;

    [[nodiscard]] float squared_distance(Vec3 point) const {
      const Vec3 outside = glm::clamp(point, min, max) - point;
      return glm::dot(outside, outside);
    }
  };
  static constexpr std::uint32_t leaf_size = 4;
  // Where thousands of triangles overlap, a search ends early with too large an answer, and time stays linear.
  static constexpr int most_visits = 1024;

  void add_nodes(const Patch& patch, const Indices& indices, std::span<TriangleCenter> centers);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

template <class Cost>
float TriangleTree::least_cost(Vec3 point, float enough, std::uint32_t& hint, const Cost& cost) const {
  float best = std::numeric_limits<float>::infinity();
  const auto consider = [&](std::uint32_t place) {
    const Triangle& triangle = triangles_[place];
    const Vec2 weights = triangle.nearest(point);
    const Vec3 offset = triangle.at(weights) - point;
    if (glm::dot(offset, offset) < best * best) {
      const float found = cost(triangle, weights, glm::length(offset));
      hint = found < best ? place : hint;
      best = std::min(best, found);
    }
  };
  consider(hint);

  struct Visit {
    std::uint32_t node;
    float squared_distance;
  };
  std::array<Visit, 40> stack;  // The tree is balanced, so under 32 deep.
  stack[0] = {0, 0};
  std::size_t size = 1;
  for (int visits = 0; size > 0 && best > enough && visits < most_visits; ++visits) {
    const Visit visit = stack[--size];
    if (visit.squared_distance >= best * best) {
      continue;
    }
    const Node& node = nodes_[visit.node];
    if (node.second_child == 0) {
      const std::size_t end = std::min<std::size_t>(node.first_triangle + leaf_size, triangles_.size());
      for (std::uint32_t place = node.first_triangle; place < end && best > enough; ++place) {
        consider(place);
      }
      continue;
    }
    const Visit first{visit.node + 1, nodes_[visit.node + 1].squared_distance(point)};
    const Visit second{node.second_child, nodes_[node.second_child].squared_distance(point)};
    const bool first_is_nearer = first.squared_distance <= second.squared_distance;
    stack[size++] = first_is_nearer ? second : first;
    stack[size++] = first_is_nearer ? first : second;
  }
  return best;
}

}  // namespace myriad::geometry
