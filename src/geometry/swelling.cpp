#include "geometry/swelling.hpp"

#include <meshoptimizer.h>

#include <array>
#include <numeric>

#include "geometry/mesh_access.hpp"

namespace myriad::geometry {
namespace {

/// Of some triangles. Areas are doubled.
struct Sums {
  double count = 0;
  double area = 0;
  DVec3 facing{0};
  DVec3 moment{0};
  double height = 0;  ///< Of each one's centre along its `facing`.

  void add(DVec3 center, DVec3 cross) {
    const double own = glm::length(cross);
    count += 1;
    area += own;
    facing += cross;
    moment += own * center;
    height += glm::dot(center, cross);
  }
  [[nodiscard]] DVec3 center() const { return moment / area; }
  [[nodiscard]] double volume() const { return (height - glm::dot(center(), facing)) / 6; }
  [[nodiscard]] bool is_solid() const {
    return glm::length(facing) < least_facing_of_a_sheet * area && std::abs(volume()) > 0.001 * std::pow(area / 2, 1.5);
  }
};

}  // namespace

Indices connected_parts(const Indices& triangles, const Indices& places) {
  Indices firsts(places.size());
  std::iota(firsts.begin(), firsts.end(), 0U);
  const auto first_of = [&](std::uint32_t place) {
    while (firsts[place] != place) {
      place = firsts[place] = firsts[firsts[place]];
    }
    return place;
  };
  for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
    const std::uint32_t one = first_of(places[triangles[corner]]);
    const std::uint32_t other = first_of(places[triangles[corner - (corner % 3)]]);
    firsts[std::max(one, other)] = std::min(one, other);
  }
  for (std::uint32_t& first : firsts) {
    first = firsts[first];  // which is earlier, and so final
  }
  return firsts;
}

Bounds used_bounds(const MeshData& mesh) { return used_bounds(mesh, 0, corner_count(mesh)); }

Bounds used_bounds(const MeshData& mesh, std::size_t first, std::size_t count) {
  // By components: GCC passes a whole vector through the stack, and the loop then waits for that.
  constexpr float huge = std::numeric_limits<float>::infinity();
  std::array<float, 3> min{huge, huge, huge};
  std::array<float, 3> max{-huge, -huge, -huge};
  for (std::size_t corner = first; corner < first + count; ++corner) {
    const Vec3& point = mesh.positions[vertex_at(mesh, corner)];
    min = {std::min(min[0], point.x), std::min(min[1], point.y), std::min(min[2], point.z)};
    max = {std::max(max[0], point.x), std::max(max[1], point.y), std::max(max[2], point.z)};
  }
  return {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

Swelling::Swelling(const MeshData& mesh, Indices level, const Bounds& bounds)
    : indices{std::move(level)}, sources{renumber(indices)}, bounds_{bounds} {
  positions_.reserve(sources.size());
  for (const std::uint32_t source : sources) {
    positions_.push_back(mesh.positions[source]);
  }
  // The two sides of a seam move together.
  Indices places(sources.size());
  meshopt_generatePositionRemap(places.data(), &positions_.front().x, places.size(), sizeof(Vec3));
  const Indices part_of = connected_parts(indices, places);
  const auto point = [&](std::size_t vertex) { return DVec3{positions_[vertex]} - bounds.min; };
  std::vector<Sums> fans(places.size());
  std::vector<Sums> parts(places.size());
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    const std::span corners = std::span{indices}.subspan(first, 3);
    const DVec3 center = (point(corners[0]) + point(corners[1]) + point(corners[2])) / 3.0;
    const DVec3 cross = glm::cross(point(corners[1]) - point(corners[0]), point(corners[2]) - point(corners[0]));
    parts[part_of[places[corners[0]]]].add(center, cross);
    for (const std::uint32_t corner : corners) {
      fans[places[corner]].add(center, cross);
    }
  }
  steps_.assign(places.size(), DVec3{0});
  for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
    const Sums& fan = fans[places[vertex]];
    const Sums& part = parts[part_of[places[vertex]]];
    if (part.area > 0 && !part.is_solid()) {
      steps_[vertex] = point(vertex) - part.center();
    } else if (glm::length(fan.facing) > 0) {
      steps_[vertex] = glm::normalize(fan.facing) * std::copysign(std::sqrt(fan.area / fan.count), part.volume());
    }
  }
}

Vec3 Swelling::position(std::size_t vertex, float swell) const {
  return glm::clamp(DVec3{positions_[vertex]} + (double{swell} * steps_[vertex]), bounds_.min, bounds_.max);
}

}  // namespace myriad::geometry
