#pragma once

#include <cmath>
#include <myriad/math.hpp>

namespace myriad {

inline constexpr std::uint32_t cube_face_count = 6;

/// Where a place on a square of `side` texels lies on its face, from -1 to 1.
[[nodiscard]] inline Vec2 face_point(Vec2 texel, std::uint32_t side) {
  return texel * (2 / static_cast<float>(side)) - 1.F;
}

/// Of the texel around a face point.
[[nodiscard]] inline float texel_solid_angle(Vec2 point, std::uint32_t side) {
  const float squared = 1 + (point.x * point.x) + (point.y * point.y);
  return 4 / (static_cast<float>(side * side) * squared * std::sqrt(squared));
}

/// The axes of a face, in WebGPU's order and orientation. The matrix takes (face point, 1) to a direction.
[[nodiscard]] inline Mat3 cube_face_axes(std::uint32_t face) {
  const float sign = face % 2 == 0 ? 1 : -1;
  switch (face / 2) {
    case 0:
      return {{0, 0, -sign}, {0, -1, 0}, {sign, 0, 0}};
    case 1:
      return {{1, 0, 0}, {0, 0, sign}, {0, sign, 0}};
    default:
      return {{sign, 0, 0}, {0, -1, 0}, {0, 0, sign}};
  }
}

}  // namespace myriad
