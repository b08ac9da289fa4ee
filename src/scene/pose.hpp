#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <myriad/jobs.hpp>
#include <myriad/math.hpp>
#include <optional>
#include <span>
#include <vector>

#include "scene/checks.hpp"

namespace myriad::detail {

using DMat3 = glm::dmat3;

/// Any affine map. Its basis is `rotation` times an upper triangle: `scale` on the diagonal, and `shear` above it.
struct LocalPose {
  DVec3 position{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
  Vec3 shear{0};  ///< xy, xz, yz.
};

[[nodiscard]] inline bool mirrors(Vec3 scale) { return ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0); }

/// Quarter turns about the axes come out exact, though no quaternion of floats holds one.
[[nodiscard]] Mat3 basis_of(Quat rotation, Vec3 scale, Vec3 shear);
/// A basis with the world's axes, as long as those of this one.
[[nodiscard]] inline Mat3 stretch_of(const Mat3& basis) {
  return {glm::length(basis[0]), 0, 0, 0, glm::length(basis[1]), 0, 0, 0, glm::length(basis[2])};
}
[[nodiscard]] DMat4 matrix_of(const DMat3& basis, const DVec3& position);
/// `exact_scale` is as in NodeTree, or 0.
[[nodiscard]] DMat4 exact_matrix_of(const LocalPose& pose, double exact_scale);
/// The length of a matrix's axes, if it only swaps axes and scales them evenly, as a conversion does. Else 0.
[[nodiscard]] double exact_scale_of(const DMat4& matrix);
/// The rotation as nearly as doubles hold it, if it is made of quarter turns about the axes.
[[nodiscard]] std::optional<glm::dquat> quarter_turn_of(Quat rotation);

// These raise an error for values that are not finite, and for a rotation of length 0.
[[nodiscard]] Quat unit_rotation(Quat rotation);
[[nodiscard]] inline LocalPose checked_pose(const DVec3& position, const Quat& rotation, const Vec3& scale) {
  check_finite("position", position);
  check_finite("scale", scale);
  return {position, rotation == no_rotation ? no_rotation : unit_rotation(rotation), scale};
}
/// Also takes flat and empty bases. Raises an error for a matrix that is not affine.
[[nodiscard]] LocalPose decompose(const DMat4& matrix);
/// On all cores, for Mat4 or DMat4. An error names the matrix's place in `list`.
template <class Matrix>
[[nodiscard]] std::vector<LocalPose> decompose_all(JobRunner& jobs, const char* list, std::span<const Matrix> matrices);

/// The rotation that has the basis's Z axis, and its Y axis as nearly as can be.
[[nodiscard]] Quat facing_of(const DMat3& basis);
/// Nothing for a basis that is flat, as far as floats can tell.
[[nodiscard]] std::optional<DMat3> inverse_of(const DMat3& basis);

}  // namespace myriad::detail
