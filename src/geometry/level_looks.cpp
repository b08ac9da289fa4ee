#include "geometry/level_looks.hpp"

#include <array>
#include <glm/geometric.hpp>

namespace myriad::geometry {
namespace {

constexpr double most_dimming = 0.015;
/// Normals that follow the faces less than this are an artist's, as on foliage.
constexpr double least_following = 0.9;
/// With an error of this share of their width, triangles are never over 2.5 pixels wide.
constexpr double least_error_to_hide_faces = 0.4;
/// The share of the area that may move to other cells of a grid over the UVs.
constexpr double most_map_shift = 0.07;
constexpr double most_color_shift = 0.025;
constexpr int cells = 6;

/// Calls `visit` with the three vertices of some triangles, which are evenly spread over the list.
template <class Visit>
void sample(const MeshData& mesh, const Indices& indices, std::size_t most, const Visit& visit) {
  const std::size_t count = (indices.empty() ? mesh.positions.size() : indices.size()) / 3;
  const auto vertex = [&](std::size_t corner) { return indices.empty() ? corner : indices[corner]; };
  for (std::size_t triangle = 0; triangle < count; triangle += (count / most) | 1U) {
    visit(std::array{vertex(3 * triangle), vertex((3 * triangle) + 1), vertex((3 * triangle) + 2)});
  }
}

/// Means by area.
struct Means {
  /// The grid lies over `uv_bounds`.
  Means(const MeshData& mesh, const Indices& indices, std::size_t most, const Bounds& uv_bounds) {
    const DVec2 uv_scale = double{cells} / glm::max(DVec2{uv_bounds.size()}, 1e-9);
    double samples = 0;
    sample(mesh, indices, most, [&](const std::array<std::size_t, 3>& corners) {
      const auto point = [&](std::size_t corner) { return DVec3{mesh.positions[corners[corner]]}; };
      const DVec3 facing = glm::cross(point(1) - point(0), point(2) - point(0)) / 2.0;
      const double own = glm::length(facing);
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::size_t vertex = corners[corner];
        if (!mesh.normals.empty()) {
          const DVec3 midway{mesh.normals[vertex] + mesh.normals[corners[(corner + 1) % 3]]};
          following += glm::dot(midway, facing) / (3 * std::max(glm::length(midway), 1e-30));
        }
        if (!mesh.uv0.empty()) {
          const DVec2 uv{(3.F * mesh.uv0[vertex]) + mesh.uv0[corners[0]] + mesh.uv0[corners[1]] + mesh.uv0[corners[2]]};
          add_to_cells(((uv / 6.0) - DVec2{uv_bounds.min}) * uv_scale, own / 3);
        }
        if (!mesh.colors.empty()) {
          color += DVec3{mesh.colors[vertex].r, mesh.colors[vertex].g, mesh.colors[vertex].b} * (own / 3);
        }
      }
      area += own;
      samples += 1;
    });
    width = std::sqrt(area / std::max(samples, 1.0));
    following /= area;
    color /= area;
  }

  /// Shared among the grid's four nearest corners, so that a small slide counts little.
  void add_to_cells(DVec2 place, double weight) {
    place = glm::clamp(place, 0.0, cells - 1e-6);
    const DVec2 share = glm::fract(place);
    const std::size_t first = (static_cast<std::size_t>(place.y) * (cells + 1)) + static_cast<std::size_t>(place.x);
    in_cell[first] += weight * (1 - share.x) * (1 - share.y);
    in_cell[first + 1] += weight * share.x * (1 - share.y);
    in_cell[first + cells + 1] += weight * (1 - share.x) * share.y;
    in_cell[first + cells + 2] += weight * share.x * share.y;
  }

  [[nodiscard]] double map_shift_from(const Means& other) const {
    double sum = 0;
    for (std::size_t cell = 0; cell < in_cell.size(); ++cell) {
      sum += std::abs((in_cell[cell] / area) - (other.in_cell[cell] / other.area));
    }
    return sum / 2;
  }

  double area = std::numeric_limits<double>::min();
  double width = 0;
  double following = 0;  ///< The cosine between a face and its normals.
  DVec3 color{0};
  std::array<double, std::size_t{cells + 1} * (cells + 1)> in_cell{};
};

}  // namespace

std::vector<LevelLook> looks_of(const MeshData& mesh, std::span<const DetailLevel> levels, bool of_piece) {
  std::vector<LevelLook> looks;
  if (levels.empty()) {
    return looks;
  }
  const Indices& finest = of_piece ? levels.front().indices : mesh.indices;
  // The shares of colours need many samples, which a mesh's many pieces would take too long over.
  const std::size_t most = of_piece || (mesh.uv0.empty() && mesh.colors.empty()) ? 512 : 65536;
  Bounds uv_bounds;
  if (!mesh.uv0.empty()) {
    sample(mesh, finest, most, [&](const std::array<std::size_t, 3>& corners) {
      for (const std::size_t vertex : corners) {
        uv_bounds.include(DVec3{mesh.uv0[vertex], 0});
      }
    });
  }
  const Means full{mesh, finest, most, uv_bounds};
  for (const DetailLevel& level : levels) {
    const Means own = level.error > 0 && !level.indices.empty() ? Means{mesh, level.indices, most, uv_bounds} : full;
    looks.push_back({.is_flat = full.following >= least_following && own.following < full.following - most_dimming &&
                                level.error >= least_error_to_hide_faces * own.width,
                     .shifts_maps = !of_piece && own.map_shift_from(full) > most_map_shift,
                     .shifts_colors = !of_piece && glm::distance(own.color, full.color) >
                                                       most_color_shift * glm::length(full.color)});
  }
  return looks;
}

}  // namespace myriad::geometry
