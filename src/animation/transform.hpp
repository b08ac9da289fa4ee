#pragma once

#include <cmath>
#include <glm/ext/matrix_float3x4.hpp>
#include <myriad/math.hpp>

namespace myriad::animation {

/// The three rows of an affine matrix, so that a product is sums of whole rows.
using Affine = glm::mat3x4;

struct Transform {
  Vec3 position{0};
  Vec4 rotation{0, 0, 0, 1};  ///< A quaternion's x, y, z, w.
  Vec3 scale{1};
};

[[nodiscard]] inline Vec4 as_vector(const Quat& turn) { return {turn.x, turn.y, turn.z, turn.w}; }
[[nodiscard]] inline Quat as_quaternion(const Vec4& turn) { return Quat::wxyz(turn.w, turn.x, turn.y, turn.z); }

/// The short way, at a constant speed. Keys mostly lie close, and there three terms of Eberly's series ("A fast and
/// accurate algorithm for computing SLERP", 2011) are within 1e-6.
[[nodiscard]] inline Vec4 slerp(const Vec4& from, const Vec4& to, float part) {
  const float dot = glm::dot(from, to);
  const float gap = std::abs(dot) - 1;
  Vec2 shares{1 - part, part};
  if (gap > -0.1F) [[likely]] {
    const Vec2 square = shares * shares;
    const Vec2 third = 1.0F + ((square - 9.0F) * (gap * (1.0F / 21)));
    const Vec2 second = 1.0F + ((square - 4.0F) * (gap * 0.1F) * third);
    shares *= 1.0F + ((square - 1.0F) * (gap * (1.0F / 3)) * second);
  } else {
    const float angle = std::acos(std::abs(dot));
    shares = Vec2{std::sin(shares.x * angle), std::sin(shares.y * angle)} / std::sqrt(1 - (dot * dot));
  }
  return (from * shares.x) + (to * (dot < 0 ? -shares.y : shares.y));
}

[[nodiscard]] inline Transform mix(const Transform& from, const Transform& to, float part) {
  return {glm::mix(from.position, to.position, part), slerp(from.rotation, to.rotation, part),
          glm::mix(from.scale, to.scale, part)};
}

/// `shear` is the entries above the scale's diagonal: xy, xz, yz.
[[nodiscard]] inline Affine affine_of(const Transform& pose, const Vec3& shear) {
  const Vec4& q = pose.rotation;
  const Vec4 twice = q + q;
  const Vec4 square = q * twice;
  const Vec3 pairs{q.y * twice.z, q.x * twice.z, q.x * twice.y};
  const Vec4 with_w = twice * q.w;
  const Vec4 scale{pose.scale, 1};
  const bool sheared = shear != Vec3{0};
  const auto row = [&](float x, float y, float z, float offset) {
    const Vec4 plain = Vec4{x, y, z, offset} * scale;
    return sheared ? plain + Vec4{0, x * shear.x, (x * shear.y) + (y * shear.z), 0} : plain;
  };
  return {row(1 - square.y - square.z, pairs.z - with_w.z, pairs.y + with_w.y, pose.position.x),
          row(pairs.z + with_w.z, 1 - square.x - square.z, pairs.x - with_w.x, pose.position.y),
          row(pairs.y - with_w.y, pairs.x + with_w.x, 1 - square.x - square.y, pose.position.z)};
}

/// `inner` acts first.
[[nodiscard]] inline Affine compose(const Affine& outer, const Affine& inner) {
  const auto times_inner = [&](const Vec4& row) {
    return (inner[0] * row.x) + (inner[1] * row.y) + (inner[2] * row.z) + (Vec4{0, 0, 0, 1} * row);
  };
  return {times_inner(outer[0]), times_inner(outer[1]), times_inner(outer[2])};
}

[[nodiscard]] inline Vec3 moved_point(const Affine& rows, const Vec3& point) { return Vec4{point, 1} * rows; }
[[nodiscard]] inline Vec3 moved_vector(const Affine& rows, const Vec3& vector) { return Vec4{vector, 0} * rows; }

[[nodiscard]] inline DMat4 matrix_of(const Affine& rows) {
  return glm::transpose(Mat4{rows[0], rows[1], rows[2], Vec4{0, 0, 0, 1}});
}

}  // namespace myriad::animation
