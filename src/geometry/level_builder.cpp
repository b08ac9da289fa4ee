#include "geometry/level_builder.hpp"

#include <meshoptimizer.h>

#include <myriad/levels.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "geometry/kept_area.hpp"
#include "geometry/level_chain.hpp"
#include "geometry/mesh_access.hpp"
#include "geometry/triangle_tree.hpp"

namespace myriad::geometry {
namespace {

constexpr std::size_t most_without_levels = 128;
constexpr std::size_t most_without_pieces = 65536;
// Smaller pieces follow the camera more closely, but a larger share of their vertices is locked.
constexpr std::size_t most_in_piece = 8192;
// Whole-mesh levels start from this fraction of the triangles, about where the pieces' borders begin to hinder.
constexpr std::size_t whole_mesh_fraction = 8;

std::size_t triangle_count(const MeshData& mesh) { return corner_count(mesh) / 3; }

// Halves the mesh until the regions are small enough, so all have about the same number of triangles.
std::vector<Indices> split_into_regions(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled) {
  std::vector<TriangleCenter> centers(triangle_count(mesh));
  parallel_for(jobs, centers.size(), most_without_pieces, [&](std::size_t begin, std::size_t end) {
    for (std::size_t triangle = begin; triangle < end; ++triangle) {
      const auto third = [&](std::size_t corner) {
        return mesh.positions[vertex_at(mesh, 3 * triangle + corner)] / 3.F;
      };
      centers[triangle] = {third(0) + third(1) + third(2), static_cast<std::uint32_t>(triangle)};
    }
  });
  const auto region_of = [&](std::size_t region, std::size_t count) {
    const auto start = [&](std::uint64_t index) { return static_cast<std::size_t>(centers.size() * index / count); };
    return std::span{centers}.subspan(start(region), start(region + 1) - start(region));
  };
  std::size_t count = 1;
  for (; count * most_in_piece < centers.size() && !cancelled; count *= 2) {
    parallel_for(jobs, count, 1, [&](std::size_t region, std::size_t /*end*/) {
      split_in_space(region_of(region, count), region_of(2 * region, 2 * count).size());
    });
  }
  std::vector<Indices> regions(cancelled ? 0 : count);
  parallel_for(jobs, regions.size(), 1, [&](std::size_t region, std::size_t /*end*/) {
    regions[region].reserve(3 * region_of(region, count).size());
    for (const TriangleCenter& center : region_of(region, count)) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        regions[region].push_back(vertex_at(mesh, 3 * std::size_t{center.triangle} + corner));
      }
    }
  });
  return regions;
}

// For each vertex, whether two regions touch its position. The two sides of a seam are different vertices.
std::vector<bool> shared_vertices(const MeshData& mesh, const std::vector<Indices>& regions) {
  Indices places(mesh.positions.size());
  meshopt_generatePositionRemap(places.data(), &mesh.positions.front().x, places.size(), sizeof(Vec3));
  constexpr std::uint32_t nobody = ~0U;
  constexpr std::uint32_t several = nobody - 1;
  Indices owners(places.size(), nobody);
  for (std::uint32_t region = 0; region < regions.size(); ++region) {
    for (const std::uint32_t vertex : regions[region]) {
      std::uint32_t& owner = owners[places[vertex]];
      owner = owner == nobody || owner == region ? region : several;
    }
  }
  std::vector<bool> shared(places.size());
  for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
    shared[vertex] = owners[places[vertex]] == several;
  }
  return shared;
}

MeshPiece build_piece(const MeshData& mesh, Indices region, const std::vector<bool>& shared,
                      const std::atomic<bool>& cancelled) {
  MeshPiece piece;
  for (const std::uint32_t vertex : region) {
    piece.bounds.include(DVec3{mesh.positions[vertex]});
  }
  const Patch patch{mesh, region};
  std::vector<std::uint8_t> locked(patch.sources.size());
  std::ranges::transform(patch.sources, locked.begin(), [&](std::uint32_t vertex) { return shared[vertex]; });
  piece.levels = level_chain(patch, locked, 0, cancelled);
  thin_out(piece.levels);
  piece.levels.insert(piece.levels.begin(), {in_cache_order(std::move(region)), 0});
  return piece;
}

// The pieces joined at the least error that leaves at most `target` indices, or else at their coarsest.
DetailLevel joined(const std::vector<MeshPiece>& pieces, std::size_t target) {
  std::size_t size = 0;
  std::vector<std::pair<float, std::size_t>> savings;
  for (const MeshPiece& piece : pieces) {
    size += piece.levels.front().indices.size();
    for (std::size_t level = 1; level < piece.levels.size(); ++level) {
      savings.emplace_back(piece.levels[level].error,
                           piece.levels[level - 1].indices.size() - piece.levels[level].indices.size());
    }
  }
  std::ranges::sort(savings);
  DetailLevel whole;
  for (auto step = savings.begin(); step != savings.end() && size > target; ++step) {
    whole.error = step->first;
    size -= step->second;
  }
  whole.indices.reserve(size);
  for (const MeshPiece& piece : pieces) {
    const auto level = std::ranges::upper_bound(piece.levels, whole.error, {}, &DetailLevel::error) - 1;
    whole.indices.insert(whole.indices.end(), level->indices.begin(), level->indices.end());
  }
  return whole;
}

std::vector<DetailLevel> whole_levels(const MeshData& mesh, const Indices& finest, float error,
                                      const std::atomic<bool>& cancelled) {
  std::vector<DetailLevel> levels = level_chain(Patch{mesh, finest}, {}, error, cancelled);
  keep_area(mesh, finest, levels);
  thin_out(levels);
  return levels;
}

MeshLevels build_in_pieces(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled,
                           const std::function<void(double)>& on_piece) {
  std::vector<Indices> regions = split_into_regions(mesh, jobs, cancelled);
  if (cancelled) {
    return {};
  }
  const std::vector<bool> shared = shared_vertices(mesh, regions);
  std::vector<MeshPiece> pieces(regions.size());
  parallel_for(jobs, pieces.size(), 1, [&](std::size_t piece, std::size_t /*end*/) {
    if (!cancelled) {
      pieces[piece] = build_piece(mesh, std::move(regions[piece]), shared, cancelled);
    }
    if (on_piece) {
      on_piece(1 / static_cast<double>(pieces.size()));
    }
  });
  if (cancelled) {
    return {};
  }
  const DetailLevel whole = joined(pieces, 3 * triangle_count(mesh) / whole_mesh_fraction);
  return {whole_levels(mesh, whole.indices, whole.error, cancelled), std::move(pieces)};
}

// The triangles of a mesh with no indices, in their order, on the first of each set of equal vertices. Empty if that
// saves little.
Indices welded(const MeshData& mesh) {
  Indices indices = equal_groups(mesh);
  Indices firsts;
  for (std::uint32_t vertex = 0; vertex < indices.size(); ++vertex) {
    if (indices[vertex] == firsts.size()) {
      firsts.push_back(vertex);
    }
    indices[vertex] = firsts[indices[vertex]];
  }
  return 2 * firsts.size() <= indices.size() ? indices : Indices{};
}

MeshLevels build_whole(const MeshData& mesh, const std::atomic<bool>& cancelled) {
  if (!mesh.indices.empty()) {
    return {whole_levels(mesh, mesh.indices, 0, cancelled)};
  }
  Indices in_order(mesh.positions.size());
  std::iota(in_order.begin(), in_order.end(), 0U);
  std::vector<DetailLevel> levels = whole_levels(mesh, in_order, 0, cancelled);
  if (Indices exact = welded(mesh); !exact.empty()) {
    levels.insert(levels.begin(), {std::move(exact), 0});
    levels.resize(std::min(levels.size(), max_levels - 1));
  }
  return {std::move(levels)};
}

}  // namespace

bool worth_levels(const MeshData& mesh) {
  return mesh.topology == Topology::triangles && triangle_count(mesh) > most_without_levels;
}

MeshLevels build_levels(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled,
                        const std::function<void(double)>& on_piece) {
  if (!worth_levels(mesh)) {
    return {};
  }
  // A piece's bounds would not follow a pose.
  MeshLevels levels = triangle_count(mesh) > most_without_pieces && !can_deform(mesh)
                          ? build_in_pieces(mesh, jobs, cancelled, on_piece)
                          : build_whole(mesh, cancelled);
  return cancelled ? MeshLevels{} : std::move(levels);
}

}  // namespace myriad::geometry
