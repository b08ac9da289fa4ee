#include "geometry/area_meter.hpp"

#include <numbers>
#include <utility>

namespace myriad::geometry {
namespace {

constexpr int fewest_cells = 64;
/// Sparse leaves need a finer grid.
constexpr int most_cells = 512;
constexpr double most_noise = 0.02;

/// Counts the triangles over each sample from their edges alone. Where two neighbours face the same way their edges
/// cancel, so only outlines cost time.
class Layers {
 public:
  explicit Layers(int cells) : cells_{cells}, steps_(static_cast<std::size_t>((cells + 1) * (cells / fewest_cells))) {}

  /// `weight` triangles lie on the edge's right. Each row's samples are shifted, so that no edge falls in step with
  /// them.
  void add(Vec2 from, Vec2 to, int weight) {
    const int first = first_past(std::min(from.y, to.y));
    const int end = first_past(std::max(from.y, to.y));
    const auto step = static_cast<std::uint16_t>(from.y < to.y ? weight : -weight);
    for (int row = first; row < end; ++row) {
      const float x = from.x + ((static_cast<float>(row) - from.y) / (to.y - from.y) * (to.x - from.x));
      const float shift = static_cast<float>((row * 39) % 64) / 64;
      const int strip = (row / fewest_cells * (cells_ + 1)) + first_past(x - shift);
      steps_[static_cast<std::size_t>(strip)][static_cast<std::size_t>(row % fewest_cells)] += step;
    }
    crossings += end - first;
  }

  /// Leaves the grid empty.
  int take_covered() {
    int total = 0;
    Strip layers{};  // a row ends with none, so the next strips start from that
    for (Strip& steps : steps_) {
      std::uint16_t count = 0;
      for (std::size_t row = 0; row < layers.size(); ++row) {
        layers[row] += std::exchange(steps[row], std::uint16_t{0});
        count += layers[row] != 0 ? 1 : 0;
      }
      total += count;
    }
    return total;
  }

  double crossings = 0;

 private:
  using Strip = std::array<std::uint16_t, fewest_cells>;  ///< Of a column.
  [[nodiscard]] int first_past(float value) const {
    const auto cells = static_cast<float>(cells_);
    return cells_ - static_cast<int>(cells - std::clamp<float>(value, 0, cells));
  }

  int cells_;
  std::vector<Strip> steps_;
};

}  // namespace

Edges::Edges(const Surface& surface) : after_corner(surface.indices.size()) {
  // The edges of each lower vertex are a list. In a huge fan the search ends early, and an edge is kept twice.
  constexpr std::uint32_t none = ~0U;
  constexpr int most_visits = 16;
  Indices heads(surface.points.size(), none);
  Indices nexts;
  for (std::size_t corner = 0; corner < after_corner.size(); ++corner) {
    const auto [low, high] =
        std::minmax(surface.indices[corner], surface.indices[corner % 3 == 2 ? corner - 2 : corner + 1]);
    std::uint32_t edge = heads[low];
    for (int visits = 0; edge != none && ends[edge][1] != high; ++visits) {
      edge = visits < most_visits ? nexts[edge] : none;
    }
    if (edge == none) {
      edge = static_cast<std::uint32_t>(ends.size());
      ends.push_back({low, high});
      nexts.push_back(std::exchange(heads[low], edge));
    }
    after_corner[corner] = edge;
  }
}

AreaMeter::AreaMeter(const Surface& reference, const Bounds& bounds)
    : origin_{bounds.center()}, scale_{1 / glm::distance(bounds.min, bounds.max)}, cells_{fewest_cells} {
  const std::vector<Vec3> points = scaled(reference.points);
  for (std::size_t side = 0; side < sides; ++side) {
    const float height = (static_cast<float>(side) + 0.5F) / sides;
    const float turn = 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * static_cast<float>(side);
    const Vec3 level{std::cos(turn), 0, std::sin(turn)};
    views_[side] =
        fitted(points, {-level.z, 0, level.x}, Vec3{0, std::sqrt(1 - (height * height)), 0} - (height * level));
  }
  const Edges edges{reference};
  Count found = count(reference, edges);
  while (found.noise > most_noise && cells_ < most_cells) {
    cells_ *= 2;
    found = count(reference, edges);
  }
  reference_ = found.areas;
}

AreaMeter::Count AreaMeter::count(const Surface& surface, const Edges& edges) const {
  const std::vector<Vec3> points = scaled(surface.points);
  std::vector<Vec2> projected(points.size());
  std::vector<int> weights(edges.ends.size());
  Layers layers{cells_};
  Count found;
  double covered = 0;
  for (std::size_t side = 0; side < sides; ++side) {
    const View& view = views_[side];
    const Vec2 cell = view.size / static_cast<float>(cells_);
    std::ranges::transform(points, projected.begin(), [&](Vec3 point) {
      return (Vec2{glm::dot(point, view.across), glm::dot(point, view.down)} - view.corner) / cell;
    });
    for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
      const std::uint32_t a = surface.indices[first];
      const std::uint32_t b = surface.indices[first + 1];
      const std::uint32_t c = surface.indices[first + 2];
      const Vec2 one = projected[b] - projected[a];
      const Vec2 other = projected[c] - projected[a];
      const bool is_clockwise = one.x * other.y > one.y * other.x;
      weights[edges.after_corner[first]] += (2 * int{is_clockwise == (a < b)}) - 1;
      weights[edges.after_corner[first + 1]] += (2 * int{is_clockwise == (b < c)}) - 1;
      weights[edges.after_corner[first + 2]] += (2 * int{is_clockwise == (c < a)}) - 1;
    }
    for (std::size_t edge = 0; edge < weights.size(); ++edge) {
      if (weights[edge] != 0) {
        layers.add(projected[edges.ends[edge][0]], projected[edges.ends[edge][1]], std::exchange(weights[edge], 0));
      }
    }
    const int own = layers.take_covered();
    found.areas[side] = own * double{cell.x * cell.y};
    covered += own;
  }
  // Each crossing of a row is rounded to a cell, and what is narrower than one is hit by chance.
  found.noise = std::sqrt(std::min(covered, layers.crossings / 12) * sides) / std::max(covered, 1.0);
  return found;
}

AreaMeter::View AreaMeter::fitted(const std::vector<Vec3>& points, Vec3 right, Vec3 up) {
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
  view.size = 1.3F * size;
  return view;
}

std::vector<Vec3> AreaMeter::scaled(std::vector<Vec3> points) const {
  for (Vec3& point : points) {
    point = (DVec3{point} - origin_) * scale_;
  }
  return points;
}

}  // namespace myriad::geometry
