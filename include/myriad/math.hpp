#pragma once

#include <cstdint>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/matrix_float3x3.hpp>
#include <glm/ext/matrix_float4x4.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>
#include <numbers>

// Right-handed, column-major, radians. These are plain values, for any thread.
namespace myriad {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec2 = glm::dvec2;
using DVec3 = glm::dvec3;
using Quat = glm::quat;
using Mat3 = glm::mat3;
using Mat4 = glm::mat4;
using DMat4 = glm::dmat4;

inline constexpr Quat no_rotation = Quat::wxyz(1, 0, 0, 0);

/// From degrees to radians: `degrees(90)` is a quarter turn.
[[nodiscard]] constexpr float degrees(float angle) { return angle * std::numbers::pi_v<float> / 180; }

/// Turns about the fixed X, then Y, then Z axis: Rz * Ry * Rx.
[[nodiscard]] Quat from_euler(Vec3 radians);
[[nodiscard]] Vec3 to_euler(Quat rotation);

/// Points -Z along `direction`, with +Y as near `up` as it can be. Also works when the two are parallel.
/// A zero direction counts as -Z.
[[nodiscard]] Quat look_rotation(DVec3 direction, DVec3 up = {0, 1, 0});

/// In pixels.
struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool operator==(const Size&) const = default;
};

/// In pixels, from the top left.
struct Rect {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool operator==(const Rect&) const = default;
};

}  // namespace myriad
