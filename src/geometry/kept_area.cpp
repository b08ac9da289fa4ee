#include "geometry/kept_area.hpp"

#include <array>
#include <bit>
#include <numbers>
#include <optional>

#include "geometry/swelling.hpp"

namespace myriad::geometry {
namespace {

constexpr std::size_t sides = 13;
constexpr int cells = 64;
// As shares of the mean area: the error of the mean that is sought and allowed, and the RMS error over the sides.
constexpr double close_enough = 0.004;
constexpr double most_mean_error = 0.01;
constexpr double most_side_error = 0.04;
constexpr int most_trials = 6;

using Areas = std::array<double, sides>;
using Grid = std::array<std::uint64_t, cells>;

/// Sets the bits of the samples that a triangle covers. Each row's are shifted, so that no edge falls in step with
/// them.
void cover(Grid& grid, Vec2 top, Vec2 middle, Vec2 bottom) {
  const auto first_past = [](float value) {
    return cells - static_cast<int>(cells - std::clamp<float>(value, 0, cells));
  };
  const int first = first_past(std::min({top.y, middle.y, bottom.y}));
  const int end = first_past(std::max({top.y, middle.y, bottom.y}));
  if (first == end) {
    return;
  }
  const auto order = [](Vec2& upper, Vec2& lower) { upper.y > lower.y ? std::swap(upper, lower) : void(); };
  order(top, middle);
  order(middle, bottom);
  order(top, middle);
  const auto slope = [](Vec2 from, Vec2 to) { return (to.x - from.x) / std::max(to.y - from.y, 1e-6F); };
  const Vec3 slopes{slope(top, bottom), slope(top, middle), slope(middle, bottom)};
  const auto bits_below = [&](float x) { return first_past(x) == cells ? ~0ULL : (1ULL << first_past(x)) - 1; };
  for (int row = first; row < end; ++row) {
    const auto y = static_cast<float>(row);
    const float shift = static_cast<float>((row * 39) % cells) / cells;
    const float one = top.x + ((y - top.y) * slopes.x);
    const float other = middle.x + ((y - middle.y) * (y < middle.y ? slopes.y : slopes.z));
    grid[static_cast<std::size_t>(row)] |= bits_below(one - shift) ^ bits_below(other - shift);
  }
}

/// Measures the area of silhouettes, from sides that are spread evenly over a hemisphere.
class AreaMeter {
 public:
  AreaMeter(const Swelling& reference, const Bounds& bounds)
      : origin_{bounds.center()}, scale_{1 / glm::distance(bounds.min, bounds.max)} {
    const std::vector<Vec3> points = points_of(reference, 0);
    for (std::size_t side = 0; side < sides; ++side) {
      const float height = (static_cast<float>(side) + 0.5F) / sides;
      const float turn = 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * static_cast<float>(side);
      const Vec3 level{std::cos(turn), 0, std::sin(turn)};
      views_[side] =
          fitted(points, {-level.z, 0, level.x}, Vec3{0, std::sqrt(1 - (height * height)), 0} - (height * level));
    }
  }

  [[nodiscard]] Areas measure(const Swelling& level, float swell) const {
    const std::vector<Vec3> points = points_of(level, swell);
    std::vector<Vec2> projected(points.size());
    Areas areas{};
    for (std::size_t side = 0; side < sides; ++side) {
      const View& view = views_[side];
      std::ranges::transform(points, projected.begin(), [&](Vec3 point) {
        return (Vec2{glm::dot(point, view.across), glm::dot(point, view.down)} - view.corner) / view.cell;
      });
      Grid grid{};
      for (auto corner = level.indices.begin(); corner != level.indices.end(); corner += 3) {
        cover(grid, projected[corner[0]], projected[corner[1]], projected[corner[2]]);
      }
      for (const std::uint64_t row : grid) {
        areas[side] += std::popcount(row) * double{view.cell.x * view.cell.y};
      }
    }
    return areas;
  }

 private:
  struct View {
    Vec3 across{};
    Vec3 down{};
    Vec2 corner{};
    Vec2 cell{};
  };

  /// Turned so that the points' long axis runs down the grid, which a thin rod then fills too.
  static View fitted(const std::vector<Vec3>& points, Vec3 right, Vec3 up) {
    DVec2 sum{0};
    DVec2 squares{0};  // of the points as complex numbers
    const auto square = [](DVec2 at) { return DVec2{(at.x * at.x) - (at.y * at.y), 2 * at.x * at.y}; };
    for (const Vec3 point : points) {
      const DVec2 at{glm::dot(point, right), glm::dot(point, up)};
      sum += at;
      squares += square(at);
    }
    squares -= square(sum) / static_cast<double>(points.size());
    const auto angle = static_cast<float>(std::atan2(squares.y, squares.x) / 2);
    View view{(std::cos(angle) * up) - (std::sin(angle) * right), (std::cos(angle) * right) + (std::sin(angle) * up)};
    Vec2 low{1};
    Vec2 high{-1};
    for (const Vec3 point : points) {
      const Vec2 at{glm::dot(point, view.across), glm::dot(point, view.down)};
      low = glm::min(low, at);
      high = glm::max(high, at);
    }
    const Vec2 size = glm::max(high - low, 1e-6F);
    view.corner = low - (0.15F * size);
    view.cell = 1.3F * size / float{cells};
    return view;
  }

  [[nodiscard]] std::vector<Vec3> points_of(const Swelling& level, float swell) const {
    std::vector<Vec3> points(level.sources.size());
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
      points[vertex] = (DVec3{level.position(vertex, swell)} - origin_) * scale_;
    }
    return points;
  }

  DVec3 origin_;
  double scale_;
  std::array<View, sides> views_;
};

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
std::optional<float> swell_for(const Swelling& level, const AreaMeter& meter, const Areas& wanted) {
  AreaError error{meter.measure(level, 0), wanted};
  double swell = 0;
  double gain = 2;  // of a sheet's area
  for (int trial = 0; trial < most_trials && std::abs(error.mean) > close_enough && gain > 0; ++trial) {
    const double next = std::clamp(swell - (error.mean / gain), -0.5, 16.0);
    const AreaError there{meter.measure(level, static_cast<float>(next)), wanted};
    gain = next != swell ? (there.mean - error.mean) / (next - swell) : 0;
    swell = next;
    error = there;
  }
  const bool keeps = std::abs(error.mean) <= most_mean_error && error.rms <= most_side_error;
  return keeps ? std::optional{static_cast<float>(swell)} : std::nullopt;
}

}  // namespace

void keep_area(const MeshData& mesh, const Indices& reference, std::vector<DetailLevel>& levels) {
  if (levels.empty()) {
    return;
  }
  const Bounds bounds = used_bounds(mesh);
  if (bounds.min == bounds.max) {  // until it is posed
    return;
  }
  const Swelling full{mesh, reference, bounds};
  const AreaMeter meter{full, bounds};
  const Areas wanted = meter.measure(full, 0);
  std::vector<DetailLevel> kept;
  int failures = 0;
  for (auto level = levels.begin(); level != levels.end() && failures < 2; ++level) {
    const Swelling swelling{mesh, level->indices, bounds};
    const std::optional<float> swell = swell_for(swelling, meter, wanted);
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
