#include "geometry/level_survey.hpp"

#include <algorithm>

#include "geometry/mesh_access.hpp"
#include "geometry/swelling.hpp"

namespace myriad::geometry {
namespace {

constexpr std::size_t corners_in_a_step = 1U << 17U;
constexpr std::size_t triangles_in_a_step = 2048;

std::uint32_t count_vertices(std::span<const std::uint32_t> indices, std::vector<bool>& seen) {
  std::uint32_t count = 0;
  for (const std::uint32_t index : indices) {
    count += seen[index] ? 0 : 1;
    seen[index] = true;
  }
  for (const std::uint32_t index : indices) {
    seen[index] = false;
  }
  return count;
}

}  // namespace

void LevelSurvey::advance(const MeshData& mesh, std::vector<bool>& seen) {
  if (piece == nullptr && bounded_corners_ < corner_count(mesh) && std::ranges::any_of(levels, is_swollen)) {
    const std::size_t count = std::min(corner_count(mesh) - bounded_corners_, corners_in_a_step);
    used_bounds.include(geometry::used_bounds(mesh, bounded_corners_, count));
    bounded_corners_ += count;
  } else if (!meter.is_done()) {
    meter.advance(mesh, triangles_in_a_step);
  } else {
    const DetailLevel& level = levels[own_vertices.size()];
    seen.resize(std::max(seen.size(), is_swollen(level) ? mesh.positions.size() : 0));
    own_vertices.push_back(is_swollen(level) ? count_vertices(level.indices, seen) : 0);
  }
}

}  // namespace myriad::geometry
