#include "render/visibility/level_choice.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace myriad::render {
namespace {

Vec3 column_lengths(const Mat3& matrix) {
  return {glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])};
}

float pixel_size_at(const FrameUniforms& frame, float distance) {
  return (frame.pixel_size.x * distance) + frame.pixel_size.y;
}

float diameter_of(const PosedBox& box) { return 2 * glm::length(column_lengths(box.axes)); }

float gap_to(const FrameUniforms& frame, const PosedBox& box) {
  return glm::length(glm::max(glm::abs(box.center - frame.level_point) - box.reach(), Vec3{0}));
}

}  // namespace

PosedBox::PosedBox(const GpuShape& shape, const Mat3& world_basis, Vec3 position)
    : basis{world_basis},
      center{(basis * shape.center) + position},
      axes{basis[0] * shape.extent.x, basis[1] * shape.extent.y, basis[2] * shape.extent.z} {
  if (shape.has(shape::billboard)) {
    center = position;
    axes = Mat3{glm::length(column_lengths(basis) * (glm::abs(shape.center) + shape.extent))};
  }
}

Vec3 PosedBox::reach() const { return glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]); }

bool PosedBox::touches(const Planes& planes) const {
  const float slack = 1e-5F * glm::dot(glm::abs(center), Vec3{1});
  return std::ranges::all_of(planes, [&](const Vec4& plane) {
    const Vec3 normal{plane};
    return glm::dot(normal, center) + plane.w + slack + (1.0001F * glm::dot(glm::abs(normal * axes), Vec3{1})) >= 0;
  });
}

bool PosedBox::too_small(const FrameUniforms& frame) const {
  const int axes_left = int{basis[0] != Vec3{0}} + int{basis[1] != Vec3{0}} + int{basis[2] != Vec3{0}};
  return axes_left < 2 ||
         (frame.min_pixels > 0 && diameter_of(*this) < frame.min_pixels * pixel_size_at(frame, gap_to(frame, *this)));
}

float PosedBox::level_measure(const FrameUniforms& frame, std::uint32_t info) const {
  const float distance = glm::length(center - frame.level_point);
  if ((info & shape::by_distance) != 0) {
    return frame.level_bias * distance;
  }
  if ((info & shape::by_screen_size) != 0) {
    return frame.level_bias * pixel_size_at(frame, distance) * frame.picture_height /
           std::max(diameter_of(*this), 1e-20F);
  }
  const Vec3 scales = column_lengths(basis);
  return frame.level_bias * frame.level_error * (1 - frame.hysteresis) * pixel_size_at(frame, gap_to(frame, *this)) /
         std::max({scales.x, scales.y, scales.z, 1e-20F});
}

bool PosedBox::is_speck(const FrameUniforms& frame, std::uint32_t work) const {
  const float pixels = std::min(64.0F, std::sqrt(static_cast<float>(work) / 16));
  return diameter_of(*this) < pixels * pixel_size_at(frame, gap_to(frame, *this));
}

bool may_use_levels(const FrameUniforms& frame, const GpuShape& shape, const PosedBox& box, std::uint32_t work) {
  if (shape.has(shape::by_distance | shape::by_screen_size)) {
    return true;
  }
  return (frame.options & option::full_detail) == 0 &&
         ((frame.options & option::captures) == 0 || shape.has(shape::cooked) || box.is_speck(frame, work));
}

}  // namespace myriad::render
