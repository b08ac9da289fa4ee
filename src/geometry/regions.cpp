#include "geometry/regions.hpp"

#include <meshoptimizer.h>

#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "geometry/mesh_access.hpp"
#include "geometry/swelling.hpp"
#include "geometry/triangle_tree.hpp"

namespace myriad::geometry {
namespace {

// Smaller regions follow the camera more closely, but a larger share of their vertices is locked.
constexpr std::size_t most_in_region = 8192;
constexpr std::size_t most_in_small_part = 1024;
constexpr std::uint32_t none = ~0U;

/// Things that stay whole, each named by its first triangle.
using Units = std::span<TriangleCenter>;

/// Halves the units in space until each group is small enough.
template <class Size>
std::vector<Units> halved(Units all, const Size& triangles_in, JobRunner& jobs, const std::atomic<bool>& cancelled) {
  std::vector<Units> done;
  for (std::vector<Units> open{all}; !open.empty() && !all.empty() && !cancelled;) {
    const auto small =
        std::ranges::stable_partition(open, [&](Units units) { return triangles_in(units) > most_in_region; });
    done.insert(done.end(), small.begin(), small.end());
    std::vector<Units> halves(2 * (open.size() - small.size()));
    parallel_for(jobs, halves.size() / 2, 1, [&](std::size_t index, std::size_t /*end*/) {
      const std::size_t half = open[index].size() / 2;
      split_in_space(open[index], half);
      halves[2 * index] = open[index].first(half);
      halves[(2 * index) + 1] = open[index].subspan(half);
    });
    open = std::move(halves);
  }
  return done;
}

// The two sides of a seam are different vertices.
std::vector<bool> shared_vertices(const Indices& places, const std::vector<Indices>& regions) {
  constexpr std::uint32_t several = none - 1;
  Indices owners(places.size(), none);
  for (std::uint32_t region = 0; region < regions.size(); ++region) {
    for (const std::uint32_t vertex : regions[region]) {
      std::uint32_t& owner = owners[places[vertex]];
      owner = owner == none || owner == region ? region : several;
    }
  }
  std::vector<bool> shared(places.size());
  for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
    shared[vertex] = owners[places[vertex]] == several;
  }
  return shared;
}

}  // namespace

Regions::Regions(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled) {
  Indices places(mesh.positions.size());
  meshopt_generatePositionRemap(places.data(), &mesh.positions.front().x, places.size(), sizeof(Vec3));
  const Indices part_of = connected_parts(mesh.indices.empty() ? places : mesh.indices, places);
  const auto part = [&](std::size_t triangle) { return part_of[places[vertex_at(mesh, 3 * triangle)]]; };
  const auto count = static_cast<std::uint32_t>(corner_count(mesh) / 3);
  Indices sizes(places.size());
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    ++sizes[part(triangle)];
  }

  std::vector<TriangleCenter> singles;
  std::vector<TriangleCenter> small_parts;
  Indices lasts(places.size(), none);
  Indices next_in_part(count, none);
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    const auto third = [&](std::size_t corner) {
      return mesh.positions[vertex_at(mesh, (3 * std::size_t{triangle}) + corner)] / 3.F;
    };
    const bool is_small = sizes[part(triangle)] <= most_in_small_part;
    if (const std::uint32_t last = is_small ? std::exchange(lasts[part(triangle)], triangle) : none; last != none) {
      next_in_part[last] = triangle;
    } else {
      (is_small ? small_parts : singles).push_back({third(0) + third(1) + third(2), triangle});
    }
  }
  const auto triangles_in = [&](Units parts) {
    return std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus{},
                                 [&](const TriangleCenter& first) { return sizes[part(first.triangle)]; });
  };
  std::vector<Units> groups = halved(singles, [](Units units) { return units.size(); }, jobs, cancelled);
  std::ranges::copy(halved(small_parts, triangles_in, jobs, cancelled), std::back_inserter(groups));

  triangles.resize(groups.size());
  parallel_for(jobs, groups.size(), 1, [&](std::size_t region, std::size_t /*end*/) {
    triangles[region].reserve(3 * groups[region].size());
    for (const TriangleCenter& unit : groups[region]) {
      for (std::size_t triangle = unit.triangle; triangle != none; triangle = next_in_part[triangle]) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
          triangles[region].push_back(vertex_at(mesh, (3 * triangle) + corner));
        }
      }
    }
  });
  shared = shared_vertices(places, triangles);
}

}  // namespace myriad::geometry
