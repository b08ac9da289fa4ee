#include "math/orientation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/fail.hpp"

namespace myriad {
namespace {

// Of length 1, or zero. Dividing by the largest component first keeps the squares in range.
DVec3 unit_or_zero(DVec3 vector) {
  const double largest = std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
  return largest == 0 ? DVec3{0} : glm::normalize(vector / largest);
}

}  // namespace

glm::dmat3 look_axes(DVec3 direction, DVec3 up) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(direction[axis]) || !std::isfinite(up[axis])) {
      fail(ErrorCode::invalid_argument, "cannot look along ({}, {}, {}) with ({}, {}, {}) up: both must be finite",
           direction.x, direction.y, direction.z, up.x, up.y, up.z);
    }
  }
  const DVec3 back = direction == DVec3{0} ? DVec3{0, 0, 1} : -unit_or_zero(direction);
  DVec3 right = glm::cross(unit_or_zero(up), back);
  if (glm::length(right) < 1e-9) {
    // Straight along `up`. A map's usual way round: +X to the right.
    right = std::abs(back.x) < 0.9 ? DVec3{1, 0, 0} : DVec3{0, 0, -back.x};
  }
  const DVec3 top = glm::normalize(glm::cross(back, right));
  return {glm::cross(top, back), top, back};
}

Quat look_rotation(DVec3 direction, DVec3 up) { return Quat{glm::quat_cast(look_axes(direction, up))}; }

Quat from_euler(Vec3 radians) { return Quat{glm::dquat{DVec3{radians}}}; }

// Bernardes and Viollet, "Quaternion to Euler angles conversion" (2022): as precise at the poles as elsewhere.
Vec3 to_euler(Quat rotation) {
  constexpr double pi = std::numbers::pi;
  const glm::dquat q{rotation};
  const double sum_length = std::hypot(q.w - q.y, q.z + q.x);
  const double difference_length = std::hypot(q.w + q.y, q.z - q.x);
  double half_sum = std::atan2(q.z + q.x, q.w - q.y);
  double half_difference = std::atan2(q.z - q.x, q.w + q.y);
  // At a pole X and Z turn about the same axis, and X takes all of the turn.
  constexpr double pole = 2e-7;
  if (sum_length < pole * difference_length) {
    half_sum = -half_difference;
  } else if (difference_length < pole * sum_length) {
    half_difference = -half_sum;
  }
  return DVec3{std::remainder(half_sum - half_difference, 2 * pi),
               2 * std::atan2(difference_length, sum_length) - pi / 2,
               std::remainder(half_sum + half_difference, 2 * pi)};
}

}  // namespace myriad
