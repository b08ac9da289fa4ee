#include "geometry/triangle_tree.hpp"

namespace myriad::geometry {

void split_in_space(std::span<TriangleCenter> centers, std::size_t count) {
  Vec3 min = centers.front().position;
  Vec3 max = min;
  for (const TriangleCenter& center : centers) {
    min = glm::min(min, center.position);
    max = glm::max(max, center.position);
  }
  const Vec3 size = max - min;
  const auto axis = size.x >= std::max(size.y, size.z) ? &Vec3::x : size.y >= size.z ? &Vec3::y : &Vec3::z;
  std::ranges::nth_element(centers, centers.begin() + static_cast<std::ptrdiff_t>(count), {},
                           [axis](const TriangleCenter& center) { return center.position.*axis; });
}

Vec2 TriangleTree::Triangle::nearest(Vec3 point) const {
  // Cross products keep their precision on slivers, where the usual differences of dot products do not.
  const Vec3 offset = point - origin;
  const Vec3 normal = glm::cross(first_edge, second_edge);
  const Vec3 turned = glm::cross(offset, normal);
  const Vec2 scaled{-glm::dot(turned, second_edge), glm::dot(turned, first_edge)};
  const float whole = glm::dot(normal, normal);
  if (scaled.x >= 0 && scaled.y >= 0 && scaled.x + scaled.y <= whole && whole > 0) {
    return scaled / whole;
  }
  float least = std::numeric_limits<float>::infinity();
  Vec2 weights{0};
  const auto try_edge = [&](Vec3 from_start, Vec3 edge, Vec2 start, Vec2 step) {
    const float squared_length = std::max(glm::dot(edge, edge), std::numeric_limits<float>::min());
    const float along = std::clamp(glm::dot(from_start, edge) / squared_length, 0.F, 1.F);
    const Vec3 rest = from_start - along * edge;
    if (glm::dot(rest, rest) < least) {
      least = glm::dot(rest, rest);
      weights = start + along * step;
    }
  };
  if (scaled.y <= 0) {
    try_edge(offset, first_edge, {0, 0}, {1, 0});
  }
  if (scaled.x <= 0) {
    try_edge(offset, second_edge, {0, 0}, {0, 1});
  }
  if (scaled.x + scaled.y >= whole) {
    try_edge(offset - first_edge, second_edge - first_edge, {1, 0}, {-1, 1});
  }
  return weights;
}

TriangleTree::TriangleTree(const Patch& patch, const Indices& indices) {
  std::vector<TriangleCenter> centers(indices.size() / 3);
  for (std::uint32_t index = 0; index < centers.size(); ++index) {
    centers[index] = {patch.corner(indices, index, 0).position + patch.corner(indices, index, 1).position +
                          patch.corner(indices, index, 2).position,
                      index};
  }
  triangles_.reserve(centers.size());
  nodes_.reserve(2 * centers.size() / leaf_size + 1);
  add_nodes(patch, indices, centers);
}

void TriangleTree::add_nodes(const Patch& patch, const Indices& indices, std::span<TriangleCenter> centers) {
  const std::size_t place = nodes_.size();
  Node node{Vec3{1}, 0, Vec3{-1}, static_cast<std::uint32_t>(triangles_.size())};
  nodes_.emplace_back();
  if (centers.size() <= leaf_size) {
    for (const TriangleCenter& center : centers) {
      const Vec3 a = patch.corner(indices, center.triangle, 0).position;
      const Vec3 b = patch.corner(indices, center.triangle, 1).position;
      const Vec3 c = patch.corner(indices, center.triangle, 2).position;
      triangles_.push_back({a, b - a, c - a, std::sqrt(glm::length(glm::cross(b - a, c - a)) / 2), center.triangle});
      node.min = glm::min(glm::min(node.min, a), glm::min(b, c));
      node.max = glm::max(glm::max(node.max, a), glm::max(b, c));
    }
  } else {
    // Whole leaves go to the first child, so only the tree's last leaf can be short.
    const std::size_t count = (centers.size() + leaf_size - 1) / leaf_size / 2 * leaf_size;
    split_in_space(centers, count);
    add_nodes(patch, indices, centers.first(count));
    node.second_child = static_cast<std::uint32_t>(nodes_.size());
    add_nodes(patch, indices, centers.subspan(count));
    node.min = glm::min(nodes_[place + 1].min, nodes_[node.second_child].min);
    node.max = glm::max(nodes_[place + 1].max, nodes_[node.second_child].max);
  }
  nodes_[place] = node;
}

}  // namespace myriad::geometry
