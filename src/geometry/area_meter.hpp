#pragma once

#include <array>

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// Triangles on points of their own.
struct Surface {
  std::vector<Vec3> points;
  Indices indices;
};

/// The edges of some triangles, each once.
struct Edges {
  explicit Edges(const Surface& surface);

  std::vector<std::array<std::uint32_t, 2>> ends;  ///< The lower vertex first.
  Indices after_corner;                            ///< The edge from each corner to the next.
};

/// Measures the area of silhouettes, from sides that are spread evenly over a hemisphere.
class AreaMeter {
 public:
  static constexpr std::size_t sides = 13;
  using Areas = std::array<double, sides>;

  /// It can measure what is about as large as `reference`. `bounds` hold that, and have a size.
  AreaMeter(const Surface& reference, const Bounds& bounds);

  /// In a unit of its own.
  [[nodiscard]] Areas measure(const Surface& surface, const Edges& edges) const { return count(surface, edges).areas; }
  [[nodiscard]] const Areas& reference() const { return reference_; }

 private:
  struct View {
    Vec3 across{};
    Vec3 down{};
    Vec2 corner{};
    Vec2 size{};
  };
  struct Count {
    Areas areas{};
    double noise = 0;  ///< The standard error of one side's area, as a share of it.
  };
  [[nodiscard]] Count count(const Surface& surface, const Edges& edges) const;
  /// Turned so that the points' long axis runs down the grid, which a thin rod then fills too.
  [[nodiscard]] static View fitted(const std::vector<Vec3>& points, Vec3 right, Vec3 up);
  [[nodiscard]] std::vector<Vec3> scaled(std::vector<Vec3> points) const;

  DVec3 origin_;
  double scale_;
  std::array<View, sides> views_;
  int cells_;  // along each side of the grid
  Areas reference_;
};

}  // namespace myriad::geometry
