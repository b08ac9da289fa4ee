#include "geometry/kept_area.hpp"

#include <optional>

#include "geometry/swelling.hpp"

namespace myriad::geometry {
namespace {

// As shares of the mean area: the error of the mean that is sought and allowed, and the RMS error over the sides.
constexpr double close_enough = 0.004;
constexpr double most_mean_error = 0.01;
constexpr double most_side_error = 0.04;
constexpr double most_loss_in_a_piece = 0.025;
constexpr int most_trials = 6;

using Areas = AreaMeter::Areas;
constexpr std::size_t sides = AreaMeter::sides;

std::vector<Vec3> points_of(const Swelling& level, float swell) {
  std::vector<Vec3> points(level.sources.size());
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    points[vertex] = level.position(vertex, swell);
  }
  return points;
}

/// Whether it faces about one way, as a stretch of ground does. Smoothing that takes nothing from a mesh's outline.
bool is_sheet(const Surface& surface) {
  DVec3 facing{0};
  double area = 0;
  for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
    const auto corner = [&](std::size_t which) { return DVec3{surface.points[surface.indices[first + which]]}; };
    const DVec3 cross = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    facing += cross;
    area += glm::length(cross);
  }
  return glm::length(facing) >= least_facing_of_a_sheet * area;
}

/// As shares of the mean of the wanted areas.
struct AreaError {
  AreaError(const Areas& found, const Areas& wanted) {
    double total = std::numeric_limits<double>::min();
    for (std::size_t side = 0; side < sides; ++side) {
      total += wanted[side];
      mean += found[side] - wanted[side];
      rms += (found[side] - wanted[side]) * (found[side] - wanted[side]);
    }
    mean /= total;
    rms = std::sqrt(rms * sides) / total;
  }
  double mean = 0;
  double rms = 0;
};

/// By the secant method. None if no swell keeps the area.
std::optional<float> swell_for(const Swelling& level, const AreaMeter& meter) {
  Surface surface{points_of(level, 0), level.indices};
  const Edges edges{surface};
  AreaError error{meter.measure(surface, edges), meter.reference()};
  double swell = 0;
  double gain = 2;  // of a sheet's area
  for (int trial = 0; trial < most_trials && std::abs(error.mean) > close_enough && gain > 0; ++trial) {
    const double next = std::clamp(swell - (error.mean / gain), -0.5, 16.0);
    surface.points = points_of(level, static_cast<float>(next));
    const AreaError there{meter.measure(surface, edges), meter.reference()};
    gain = next != swell ? (there.mean - error.mean) / (next - swell) : 0;
    swell = next;
    error = there;
  }
  const bool keeps = std::abs(error.mean) <= most_mean_error && error.rms <= most_side_error;
  return keeps ? std::optional{static_cast<float>(swell)} : std::nullopt;
}

}  // namespace

Surface surface_of(const MeshData& mesh, const DetailLevel& level, const Bounds& bounds) {
  if (level.swell != 0) {
    const Swelling swelling{mesh, level.indices, bounds};
    return {points_of(swelling, level.swell), swelling.indices};
  }
  Surface surface{{}, level.indices};
  for (const std::uint32_t source : renumber(surface.indices)) {
    surface.points.push_back(mesh.positions[source]);
  }
  return surface;
}

void drop_thin_levels(const MeshData& mesh, const Surface& reference, const Bounds& bounds,
                      std::vector<DetailLevel>& levels) {
  if (levels.empty() || is_sheet(reference)) {
    return;
  }
  const AreaMeter meter{reference, bounds};
  const auto loss_of = [&](const DetailLevel& level) {
    const Surface surface = surface_of(mesh, level, bounds);
    return -AreaError{meter.measure(surface, Edges{surface}), meter.reference()}.mean;
  };
  while (!levels.empty() && loss_of(levels.back()) > most_loss_in_a_piece) {
    levels.pop_back();
  }
}

void keep_area(const MeshData& mesh, const Surface& reference, const Bounds& bounds, std::vector<DetailLevel>& levels) {
  if (levels.empty() || bounds.min == bounds.max) {  // a mesh may be a point until it is posed
    return;
  }
  const AreaMeter meter{reference, bounds};
  std::vector<DetailLevel> kept;
  int failures = 0;
  for (auto level = levels.begin(); level != levels.end() && failures < 2; ++level) {
    const Swelling swelling{mesh, level->indices, bounds};
    const std::optional<float> swell = swell_for(swelling, meter);
    failures = swell ? 0 : failures + 1;
    if (!swell) {
      continue;
    }
    level->swell = *swell;
    double error = std::max(level->error, kept.empty() ? 0 : kept.back().error);
    for (std::size_t vertex = 0; vertex < swelling.sources.size(); ++vertex) {
      error =
          std::max(error, glm::distance(DVec3{swelling.position(vertex, *swell)}, DVec3{swelling.position(vertex, 0)}));
    }
    level->error = static_cast<float>(std::min<double>(error, std::numeric_limits<float>::max()));
    kept.push_back(std::move(*level));
  }
  levels = std::move(kept);
}

}  // namespace myriad::geometry
