#include "geometry/patch.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

namespace myriad::geometry {
namespace {

Patch::Vertex vertex_of(const MeshData& mesh, std::uint32_t index) {
  const auto read = [index]<class Value>(const std::vector<Value>& values, Value absent) {
    return values.empty() ? absent : values[index];
  };
  const Color color = read(mesh.colors, Color::transparent());
  // Adding 0 turns -0 into 0, which welding would otherwise tell apart.
  return {mesh.positions[index] + 0.F,       read(mesh.normals, Vec3{0}) + 0.F,    read(mesh.uv0, Vec2{0}) + 0.F,
          read(mesh.uv1, Vec2{0}) + 0.F,     {color.r, color.g, color.b, color.a}, read(mesh.tangents, Vec4{0}).w,
          read(mesh.custom0, Vec4{0}) + 0.F, read(mesh.custom1, Vec4{0}) + 0.F};
}

// A power of two, so that dividing by it moves no position relative to another.
double scale_of(const std::vector<Patch::Vertex>& vertices) {
  Vec3 largest{0};
  for (const Patch::Vertex& vertex : vertices) {
    largest = glm::max(largest, glm::abs(vertex.position));
  }
  int exponent = 0;
  std::frexp(std::max({largest.x, largest.y, largest.z}), &exponent);
  return std::ldexp(1.0, exponent);
}

void stretch_to_unit_range(std::vector<Patch::Vertex>& vertices, Vec4 Patch::Vertex::* attribute) {
  glm::dvec4 low{std::numeric_limits<double>::infinity()};
  glm::dvec4 high = -low;
  for (const Patch::Vertex& vertex : vertices) {
    low = glm::min(low, glm::dvec4{vertex.*attribute});
    high = glm::max(high, glm::dvec4{vertex.*attribute});
  }
  const glm::dvec4 spread = glm::max(high - low, std::numeric_limits<double>::min());
  for (Patch::Vertex& vertex : vertices) {
    vertex.*attribute = (glm::dvec4{vertex.*attribute} - low) / spread;
  }
}

// Keeps one of each set of equal values, and returns where each value went.
template <class Value>
Indices weld(std::vector<Value>& values) {
  Indices places(values.size());
  const std::size_t count =
      meshopt_generateVertexRemap(places.data(), nullptr, values.size(), values.data(), values.size(), sizeof(Value));
  std::vector<Value> distinct(count);
  meshopt_remapVertexBuffer(distinct.data(), values.data(), values.size(), sizeof(Value), places.data());
  values = std::move(distinct);
  return places;
}

}  // namespace

Indices renumber(Indices& indices) {
  Indices values = std::move(indices);
  indices = weld(values);
  return values;
}

Indices in_cache_order(Indices triangles) {
  const Indices values = renumber(triangles);
  meshopt_optimizeVertexCache(triangles.data(), triangles.data(), triangles.size(), values.size());
  meshopt_remapIndexBuffer(triangles.data(), triangles.data(), triangles.size(), values.data());
  return triangles;
}

Patch::Patch(const MeshData& mesh, std::span<const std::uint32_t> triangles) {
  const Indices groups = can_deform(mesh) ? motion_groups(mesh) : Indices{};
  const auto group_of = [&](std::uint32_t index) { return groups.empty() ? 0 : groups[index]; };
  const auto differ = [&](std::uint32_t a, std::uint32_t b) {
    return mesh.positions[a] != mesh.positions[b] || group_of(a) != group_of(b);
  };
  for (std::size_t first = 0; first < triangles.size(); first += 3) {
    const std::span corners = triangles.subspan(first, 3);
    if (differ(corners[0], corners[1]) && differ(corners[1], corners[2]) && differ(corners[2], corners[0])) {
      indices.insert(indices.end(), corners.begin(), corners.end());
    }
  }
  const Indices used = renumber(indices);
  vertices.reserve(used.size());
  for (const std::uint32_t index : used) {
    vertices.push_back(vertex_of(mesh, index));
    vertices.back().motion_group = group_of(index);
  }
  const Indices places = weld(vertices);
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), places.data());
  sources.resize(vertices.size());
  meshopt_remapVertexBuffer(sources.data(), used.data(), used.size(), sizeof(std::uint32_t), places.data());

  scale = scale_of(vertices);
  const Vertex first = vertices.empty() ? Vertex{} : vertices.front();
  for (Vertex& vertex : vertices) {
    vertex.position = DVec3{vertex.position} / scale;
    vertex.uv0 -= first.uv0;
    vertex.uv1 -= first.uv1;
  }
  if (can_deform(mesh)) {
    const std::vector<Motion> motions = trial_motions(mesh, scale);
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
      vertices[vertex].motion = motions[sources[vertex]];
    }
  }
  if (!mesh.custom0.empty() || !mesh.custom1.empty()) {
    stretch_to_unit_range(vertices, &Vertex::custom0);
    stretch_to_unit_range(vertices, &Vertex::custom1);
  }
}

double Patch::area(const Indices& triangles) const {
  double sum = 0;
  for (std::size_t triangle = 0; triangle < triangles.size() / 3; ++triangle) {
    const Vec3 origin = corner(triangles, triangle, 0).position;
    sum += glm::length(
        glm::cross(corner(triangles, triangle, 1).position - origin, corner(triangles, triangle, 2).position - origin));
  }
  return sum / 2;
}

float Patch::uv_length(std::span<const std::uint32_t> triangles, Vec2 Vertex::* set) const {
  double on_surface = 0;
  double in_image = 0;
  for (std::size_t at = 0; at < triangles.size(); ++at) {
    const Vertex& from = vertices[triangles[at]];
    const Vertex& to = vertices[triangles[at % 3 == 2 ? at - 2 : at + 1]];
    on_surface += glm::distance(from.position, to.position);
    in_image += glm::distance(from.*set, to.*set);
  }
  return in_image > 0 ? static_cast<float>(on_surface / in_image) : std::numeric_limits<float>::infinity();
}

}  // namespace myriad::geometry
