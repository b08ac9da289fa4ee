#include "geometry/level_builder.hpp"

#include <myriad/levels.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "geometry/kept_area.hpp"
#include "geometry/level_chain.hpp"
#include "geometry/mesh_access.hpp"
#include "geometry/regions.hpp"
#include "geometry/swelling.hpp"

namespace myriad::geometry {
namespace {

constexpr std::size_t most_without_levels = 128;
constexpr std::size_t most_without_pieces = 65536;
// Whole-mesh levels start from this fraction of the triangles, about where the pieces' borders begin to hinder.
constexpr std::size_t whole_mesh_fraction = 8;

std::size_t triangle_count(const MeshData& mesh) { return corner_count(mesh) / 3; }

MeshPiece build_piece(const MeshData& mesh, Indices region, const std::vector<bool>& shared, JobRunner& jobs,
                      const std::atomic<bool>& cancelled) {
  MeshPiece piece;
  for (const std::uint32_t vertex : region) {
    piece.bounds.include(DVec3{mesh.positions[vertex]});
  }
  const Patch patch{mesh, region};
  std::vector<std::uint8_t> locked(patch.sources.size());
  std::ranges::transform(patch.sources, locked.begin(), [&](std::uint32_t vertex) { return shared[vertex]; });
  DetailLevel full{in_cache_order(std::move(region)), 0};
  const bool stands_alone = std::ranges::count(locked, 1) == 0;
  const auto filter = [&](std::vector<DetailLevel>& levels) {
    (stands_alone ? keep_area : drop_thin_levels)(mesh, surface_of(mesh, full, piece.bounds), piece.bounds, levels);
  };
  piece.levels = level_chain(patch, locked, 0, filter, jobs, cancelled);
  piece.levels.insert(piece.levels.begin(), std::move(full));
  return piece;
}

/// What the levels of the whole mesh are made from.
struct Source {
  DetailLevel level;
  Surface as_drawn;
};

// The pieces joined at the least error that leaves at most `target` indices, or else at their coarsest.
Source joined(const MeshData& mesh, const std::vector<MeshPiece>& pieces, std::size_t target) {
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
  Surface drawn;
  for (const MeshPiece& piece : pieces) {
    const auto level = std::ranges::upper_bound(piece.levels, whole.error, {}, &DetailLevel::error) - 1;
    whole.indices.insert(whole.indices.end(), level->indices.begin(), level->indices.end());
    const Surface own = surface_of(mesh, *level, piece.bounds);
    std::ranges::transform(own.indices, std::back_inserter(drawn.indices), [&](std::uint32_t index) {
      return index + static_cast<std::uint32_t>(drawn.points.size());
    });
    drawn.points.insert(drawn.points.end(), own.points.begin(), own.points.end());
  }
  return {std::move(whole), std::move(drawn)};
}

std::vector<DetailLevel> whole_levels(const MeshData& mesh, const Source& source, JobRunner& jobs,
                                      const std::atomic<bool>& cancelled) {
  const auto filter = [&](std::vector<DetailLevel>& levels) {
    keep_area(mesh, source.as_drawn, used_bounds(mesh), levels);
  };
  return level_chain(Patch{mesh, source.level.indices}, {}, source.level.error, filter, jobs, cancelled);
}

MeshLevels build_in_pieces(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled,
                           const std::function<void(double)>& on_piece) {
  Regions regions{mesh, jobs, cancelled};
  if (cancelled) {
    return {};
  }
  std::vector<MeshPiece> pieces(regions.triangles.size());
  parallel_for(jobs, pieces.size(), 1, [&](std::size_t piece, std::size_t /*end*/) {
    if (!cancelled) {
      pieces[piece] = build_piece(mesh, std::move(regions.triangles[piece]), regions.shared, jobs, cancelled);
    }
    if (on_piece) {
      on_piece(1 / static_cast<double>(pieces.size()));
    }
  });
  if (cancelled) {
    return {};
  }
  const Source whole = joined(mesh, pieces, 3 * triangle_count(mesh) / whole_mesh_fraction);
  return {whole_levels(mesh, whole, jobs, cancelled), std::move(pieces)};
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

MeshLevels build_whole(const MeshData& mesh, JobRunner& jobs, const std::atomic<bool>& cancelled) {
  Source source{{mesh.indices}, {}};
  if (mesh.indices.empty()) {
    source.level.indices.resize(mesh.positions.size());
    std::iota(source.level.indices.begin(), source.level.indices.end(), 0U);
  }
  source.as_drawn = surface_of(mesh, source.level, {});
  std::vector<DetailLevel> levels = whole_levels(mesh, source, jobs, cancelled);
  if (Indices exact = mesh.indices.empty() ? welded(mesh) : Indices{}; !exact.empty()) {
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
                          : build_whole(mesh, jobs, cancelled);
  return cancelled ? MeshLevels{} : std::move(levels);
}

}  // namespace myriad::geometry
