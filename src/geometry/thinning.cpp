#include "geometry/thinning.hpp"

#include <meshoptimizer.h>

#include "geometry/swelling.hpp"
#include "geometry/triangle_tree.hpp"

namespace myriad::geometry {
namespace {

constexpr std::size_t fewest_parts = 16;
constexpr std::uint32_t most_in_a_part = 32;

/// Puts neighbours in space at the places 2n and 2n + 1.
void pair_up(std::span<TriangleCenter> parts) {
  if (parts.size() > 2) {
    const std::size_t half = (parts.size() + 1) / 4 * 2;
    split_in_space(parts, half);
    pair_up(parts.first(half));
    pair_up(parts.subspan(half));
  }
}

}  // namespace

Indices thinned(const Patch& patch, const Indices& level) {
  Indices places(patch.vertices.size());
  meshopt_generatePositionRemap(places.data(), &patch.vertices.front().position.x, places.size(),
                                sizeof(Patch::Vertex));
  const Indices part_of = connected_parts(level, places);
  Indices corners(places.size());
  std::vector<Vec3> sums(places.size(), Vec3{0});
  for (const std::uint32_t vertex : level) {
    ++corners[part_of[places[vertex]]];
    sums[part_of[places[vertex]]] += patch.vertices[vertex].position;
  }
  std::vector<TriangleCenter> parts;
  std::size_t loose = 0;
  for (std::uint32_t part = 0; part < corners.size(); ++part) {
    if (corners[part] > 0 && corners[part] <= 3 * most_in_a_part) {
      parts.push_back({sums[part] / static_cast<float>(corners[part]), part});
      loose += corners[part];
    }
  }
  if (parts.size() < fewest_parts || 2 * loose < level.size()) {
    return {};
  }
  pair_up(parts);
  std::vector<bool> dropped(places.size());
  for (std::uint32_t pair = 0; pair < parts.size() / 2; ++pair) {
    dropped[parts[(2 * pair) + ((pair * 0x9e3779b9U) >> 31U)].triangle] = true;
  }
  Indices kept;
  std::ranges::copy_if(level, std::back_inserter(kept),
                       [&](std::uint32_t vertex) { return !dropped[part_of[places[vertex]]]; });
  return kept;
}

}  // namespace myriad::geometry
