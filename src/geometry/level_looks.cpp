#include "geometry/level_looks.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <utility>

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

using Corners = std::array<std::size_t, 3>;

/// Means by area.
struct Means {
  /// The grid lies over `uv_bounds`.
  void add(const MeshData& mesh, const Corners& corners, const Bounds& uv_bounds) {
    const DVec2 uv_scale = double{cells} / glm::max(DVec2{uv_bounds.max - uv_bounds.min}, 1e-9);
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
  }

  /// After the last triangle.
  void divide() {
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
  double samples = 0;
  double width = 0;
  double following = 0;  ///< The cosine between a face and its normals.
  DVec3 color{0};
  std::array<double, std::size_t{cells + 1} * (cells + 1)> in_cell{};
};

LevelLook look_of(const DetailLevel& level, const Means& own, const Means& full, bool of_piece) {
  return {
      .is_flat = full.following >= least_following && own.following < full.following - most_dimming &&
                 level.error >= least_error_to_hide_faces * own.width,
      .shifts_maps = !of_piece && own.map_shift_from(full) > most_map_shift,
      .shifts_colors = !of_piece && glm::distance(own.color, full.color) > most_color_shift * glm::length(full.color)};
}

}  // namespace

/// The full detail is read for the bounds of its UVs, and then for its means. Each level follows.
struct LookMeter::Progress {
  enum class Stage : std::uint8_t { uv_bounds, full, levels };
  Stage stage{};
  std::size_t triangle = 0;
  Bounds uv_bounds;
  Means full;
  Means sums;
};

void LookMeter::advance(const MeshData& mesh, std::size_t triangles) {
  using Stage = Progress::Stage;
  // The shares of colours need many samples, which a mesh's many pieces would take too long over.
  const std::size_t most = of_piece_ || (mesh.uv0.empty() && mesh.colors.empty()) ? 512 : 65536;
  progress_ = progress_ ? progress_ : std::make_shared<Progress>();
  auto& [stage, triangle, uv_bounds, full, sums] = *progress_;
  while (!is_done()) {
    const DetailLevel& level = levels_[looks.size()];
    const Indices& indices = stage == Stage::levels || of_piece_ ? level.indices : mesh.indices;
    const bool is_full = stage == Stage::levels && (level.error <= 0 || indices.empty());
    const bool is_read = !is_full && (stage != Stage::uv_bounds || !mesh.uv0.empty());
    const std::size_t count = is_read ? (indices.empty() ? mesh.positions.size() : indices.size()) / 3 : 0;
    const auto vertex = [&](std::size_t corner) { return indices.empty() ? corner : indices[corner]; };
    for (const std::size_t stride = (count / most) | 1U; triangle < count; triangle += stride) {
      if (triangles-- == 0) {
        return;
      }
      const Corners corners{vertex(3 * triangle), vertex((3 * triangle) + 1), vertex((3 * triangle) + 2)};
      if (stage == Stage::uv_bounds) {
        std::ranges::for_each(corners,
                              [&, bounds = &uv_bounds](std::size_t own) { bounds->include(DVec3{mesh.uv0[own], 0}); });
      } else {
        sums.add(mesh, corners, uv_bounds);
      }
    }
    sums.divide();
    if (stage == Stage::levels) {
      looks.push_back(look_of(level, is_full ? full : sums, full, of_piece_));
    } else {
      full = sums;
    }
    stage = stage == Stage::uv_bounds ? Stage::full : Stage::levels;
    triangle = 0;
    sums = {};
  }
  progress_.reset();
}

}  // namespace myriad::geometry
