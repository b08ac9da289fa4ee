#pragma once

#include <array>
#include <limits>
#include <myriad/math.hpp>

// Plain values, for any thread.
namespace myriad {

/// An axis-aligned box. The default is empty.
struct Bounds {
  DVec3 min{std::numeric_limits<double>::infinity()};
  DVec3 max{-std::numeric_limits<double>::infinity()};

  [[nodiscard]] bool empty() const {
    const bool ordered = min.x <= max.x && min.y <= max.y && min.z <= max.z;  // Not so with a NaN.
    return !ordered;
  }
  [[nodiscard]] DVec3 center() const { return (min + max) * 0.5; }
  [[nodiscard]] DVec3 size() const { return max - min; }
  void include(DVec3 point);
  void include(const Bounds& other);
  [[nodiscard]] bool intersects(const Bounds& other) const;
  /// The smallest box around this one's corners, after an affine `matrix`.
  [[nodiscard]] Bounds transformed(const DMat4& matrix) const;
  bool operator==(const Bounds&) const = default;
};

struct Ray {
  DVec3 origin{0};
  DVec3 direction{0, 0, -1};
};

/// Six planes that face inward: p is inside where dot(plane.xyz, p) + plane.w >= 0 for all of them.
struct Frustum {
  std::array<glm::dvec4, 6> planes{};

  /// From a matrix whose clip depth runs over 0..1, in either direction. A far plane at infinity passes everything.
  [[nodiscard]] static Frustum from_matrix(const DMat4& clip_from_world);
  [[nodiscard]] static Frustum from_box(const Bounds& box);
  /// Never false for a box that reaches inside; may be true for one just outside an edge.
  [[nodiscard]] bool intersects(const Bounds& box) const;
  bool operator==(const Frustum&) const = default;
};

}  // namespace myriad
