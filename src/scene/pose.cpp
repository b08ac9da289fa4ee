#include "scene/pose.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/checks.hpp"

namespace myriad::detail {
namespace {

/// What rounding leaves in a matrix of floats. Shear under it is dropped, so plain matrices cost no shear column.
constexpr double float_noise = 1e-6;

/// Right-handed orthonormal axes, of which the first n span the basis's first n columns (Gram-Schmidt).
DMat3 axes_of(const DMat3& basis) {
  DMat3 axes{0};
  const auto try_axis = [&](int axis, const DVec3& wanted) {
    const DVec3 rest = wanted - axes * (wanted * axes);
    const double length = glm::length(rest);
    if (length > 1e-8 * glm::length(wanted)) {
      axes[axis] = rest / length;
    }
  };
  for (int axis = 0; axis < 3; ++axis) {
    try_axis(axis, basis[axis]);
  }
  // A column that adds no direction leaves its axis free, and it takes the plainest one that is left.
  for (int axis = 0; axis < 3; ++axis) {
    for (int turn = 0; turn < 3 && axes[axis] == DVec3{0}; ++turn) {
      try_axis(axis, DMat3{1}[(axis + turn) % 3]);
    }
  }
  if (glm::determinant(axes) < 0) {
    // Mirror an axis with no length if there is one, else the one that leaves the least rotation.
    const auto cost = [&](int axis) { return glm::dot(axes[axis], basis[axis]) == 0 ? -2 : axes[axis][axis]; };
    int mirrored = 0;
    for (int axis = 1; axis < 3; ++axis) {
      mirrored = cost(axis) < cost(mirrored) ? axis : mirrored;
    }
    axes[mirrored] = -axes[mirrored];
  }
  return axes;
}

Quat rotation_of(const DMat3& axes) { return Quat{glm::normalize(glm::quat_cast(axes))}; }

/// Whether these axes of a rotation lie along the world's, but for rounding. Rotations near the identity are left out:
/// floats hold a slight turn exactly enough, and it must not be rounded to none.
bool is_quarter_turn(Quat rotation, const Mat3& axes) {
  constexpr float rounding = 5e-7F;
  const auto lies_along_one = [](const Vec3& axis) {
    return std::abs(axis.x * axis.y) + std::abs(axis.y * axis.z) + std::abs(axis.z * axis.x) < rounding;
  };
  return std::abs(rotation.w) < 0.8F && lies_along_one(axes[0]) && lies_along_one(axes[1]);
}

Mat3 stretched(const Mat3& axes, Vec3 scale, Vec3 shear) {
  return {axes[0] * scale.x, axes[0] * shear.x + axes[1] * scale.y,
          axes[0] * shear.y + axes[1] * shear.z + axes[2] * scale.z};
}

[[gnu::noinline]] Mat3 basis_near_quarter_turn(Quat rotation, Vec3 scale, Vec3 shear) {
  constexpr float whole = 0x1.8p23F;  // adding this rounds to a whole number, faster than std::round
  const Mat3 axes = glm::mat3_cast(rotation);
  return stretched(is_quarter_turn(rotation, axes) ? (axes + whole) - whole : axes, scale, shear);
}

}  // namespace

[[gnu::flatten]] Mat3 basis_of(Quat rotation, Vec3 scale, Vec3 shear) {
  // A quarter turn's w is the root of 0, 1 or 2 quarters. This one test passes over nearly all other rotations.
  if (const float quarters = 4 * rotation.w * rotation.w; std::abs(quarters * (quarters - 1) * (quarters - 2)) < 1e-5F)
      [[unlikely]] {
    return basis_near_quarter_turn(rotation, scale, shear);
  }
  return stretched(glm::mat3_cast(rotation), scale, shear);
}

DMat4 matrix_of(const DMat3& basis, const DVec3& position) {
  DMat4 matrix{basis};
  matrix[3] = {position, 1};
  return matrix;
}

DMat4 exact_matrix_of(const LocalPose& pose, double exact_scale) {
  const DMat3 basis = basis_of(pose.rotation, pose.scale, pose.shear);
  if (exact_scale == 0 || pose.scale != Vec3{static_cast<float>(exact_scale)}) {
    return matrix_of(basis, pose.position);
  }
  return matrix_of(basis / static_cast<double>(pose.scale.x) * exact_scale, pose.position);
}

double exact_scale_of(const DMat4& matrix) {
  const double scale = glm::length(DVec3{matrix[0]});
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 sizes = glm::abs(DVec3{matrix[axis]});
    const double stray =
        std::abs(std::max({sizes.x, sizes.y, sizes.z}) - scale) + std::abs(sizes.x + sizes.y + sizes.z - scale);
    if (!(stray <= 1e-14 * scale)) {
      return 0;
    }
  }
  return scale;
}

std::optional<glm::dquat> quarter_turn_of(Quat rotation) {
  if (!is_quarter_turn(rotation, glm::mat3_cast(rotation))) {
    return {};
  }
  // Each number of such a quaternion is the root of some quarters.
  const auto exact = [](double value) {
    return std::copysign(std::sqrt(std::round(4 * value * value) / 4), value) + 0.0;
  };
  return glm::dquat::wxyz(exact(rotation.w), exact(rotation.x), exact(rotation.y), exact(rotation.z));
}

Quat unit_rotation(Quat rotation) {
  const glm::dquat precise{rotation};
  const double length_squared = glm::dot(precise, precise);
  if (std::abs(length_squared - 1) < 2.5e-7) {
    return rotation;  // so that a rotation that is read and set again stays the same
  }
  if (length_squared == 0 || !std::isfinite(length_squared)) {
    fail(ErrorCode::invalid_argument, "the rotation (w {}, x {}, y {}, z {}) must be finite and not 0", rotation.w,
         rotation.x, rotation.y, rotation.z);
  }
  return Quat{precise / std::sqrt(length_squared)};
}

LocalPose decompose(const DMat4& matrix) {
  for (int column = 0; column < 4; ++column) {
    check_finite("a column of the matrix", DVec3{matrix[column]});
    if (!(std::abs(matrix[column].w - (column == 3 ? 1 : 0)) <= float_noise)) {
      fail(ErrorCode::invalid_argument, "the matrix is not affine: its last row is ({}, {}, {}, {}), not (0, 0, 0, 1)",
           matrix[0].w, matrix[1].w, matrix[2].w, matrix[3].w);
    }
  }
  const DMat3 basis{matrix};
  const DVec3 lengths{glm::length(basis[0]), glm::length(basis[1]), glm::length(basis[2])};
  check_range("the matrix's scale", std::max({lengths.x, lengths.y, lengths.z}), 0, largest_float);

  const DMat3 axes = axes_of(basis);
  const auto entry = [&](int row, int column) {
    const double value = glm::dot(axes[row], basis[column]);
    const double plain = row == column ? 1 : 0;
    return static_cast<float>(std::abs(value - plain) <= float_noise * lengths[column] ? plain : value);
  };
  return {DVec3{matrix[3]},
          rotation_of(axes),
          {entry(0, 0), entry(1, 1), entry(2, 2)},
          {entry(0, 1), entry(0, 2), entry(1, 2)}};
}

template <class Matrix>
std::vector<LocalPose> decompose_all(JobRunner& jobs, const char* list, std::span<const Matrix> matrices) {
  std::vector<LocalPose> poses(matrices.size());
  parallel_for(jobs, matrices.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      inside(list, index, [&] { poses[index] = decompose(matrices[index]); });
    }
  });
  return poses;
}
template std::vector<LocalPose> decompose_all(JobRunner&, const char*, std::span<const Mat4>);
template std::vector<LocalPose> decompose_all(JobRunner&, const char*, std::span<const DMat4>);

Quat facing_of(const DMat3& basis) {
  const DMat3 axes = axes_of({basis[2], basis[1], basis[0]});
  const DVec3 z = glm::dot(axes[0], basis[2]) < 0 ? -axes[0] : axes[0];
  const DVec3 y = glm::dot(axes[1], basis[1]) < 0 ? -axes[1] : axes[1];
  return basis == DMat3{0} ? no_rotation : rotation_of({glm::cross(y, z), y, z});
}

std::optional<DMat3> inverse_of(const DMat3& basis) {
  const double full_volume = glm::length(basis[0]) * glm::length(basis[1]) * glm::length(basis[2]);
  if (!(std::abs(glm::determinant(basis)) > 1e-7 * full_volume)) {
    return {};
  }
  return glm::inverse(basis);
}

}  // namespace myriad::detail
