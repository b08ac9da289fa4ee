#pragma once

#include "render/frame_plan.hpp"
#include "render/raster/compute_rasteriser.hpp"

namespace myriad::render {

inline bool is_computed(const FramePlan& plan) { return plan.routes.any(); }

/// What the compute rasteriser makes of a camera's frame.
struct ComputedFrame {
  static constexpr Lifetime lifetime = Lifetime::frame;

  /// The hardware draws nothing, so the frame's attachments are not used, and a kernel makes the picture.
  bool is_alone = false;
  std::optional<ComputeRasteriser> rasteriser;
  SamplePlanes planes;
  /// If it is alone: at the picture's size, with one sample. With no `color`, it is in the destination.
  SamplePlanes resolved;
  const gpu::Texture* resolved_depth = nullptr;
};

inline bool blends_in_kernels(const FramePlan& plan) { return plan.blended_routes.any(); }

/// What it makes of the blended parts: for each sample, all of them over nothing.
struct ComputedBlend {
  static constexpr Lifetime lifetime = Lifetime::frame;

  std::optional<ComputeRasteriser> rasteriser;
  SamplePlanes planes;
};

}  // namespace myriad::render
