#pragma once

#include "render/frame_uniforms.hpp"
#include "render/mirror/appearance_table.hpp"

// The CPU's side of level_choice.wgsl, and of the frustum test in cull.wgsl.
namespace myriad::render {

/// A shape's bounds under an object's pose, in eye space.
struct PosedBox {
  PosedBox(const GpuShape& shape, const Mat3& world_basis, Vec3 position);

  /// Half the size of the axis-aligned box around it.
  [[nodiscard]] Vec3 reach() const;
  [[nodiscard]] bool touches(const Planes& planes) const;
  [[nodiscard]] bool too_small(const FrameUniforms& frame) const;
  /// Whether it is so small in the picture that a capture coarsens it. `work` is that of its finest level.
  [[nodiscard]] bool is_speck(const FrameUniforms& frame, std::uint32_t work) const;
  /// What the limits of a shape with this `info` are compared with.
  [[nodiscard]] float level_measure(const FrameUniforms& frame, std::uint32_t info) const;

  Mat3 basis;
  Vec3 center;
  Mat3 axes;
};

[[nodiscard]] bool may_use_levels(const FrameUniforms& frame, const GpuShape& shape, const PosedBox& box,
                                  std::uint32_t work);

}  // namespace myriad::render
