#pragma once

#include "render/forward/fills.hpp"
#include "render/mirror/scene_mirror.hpp"
#include "render/output/frame_attachments.hpp"

namespace myriad::render {

/// Which passes and shader variants a scene, a view's settings and a destination call for. It follows what the scene
/// holds, and not what is in sight, so turning the camera never builds a pipeline.
struct FramePlan {
  FramePlan(const SceneMirror& mirror, const ViewSettings& settings, const Destination& destination,
            const gpu::Capabilities& device);

  /// Of the pass that sums blended surfaces.
  [[nodiscard]] OutputKey weighted_output() const;

  /// Of the depth that culling and effects read.
  [[nodiscard]] std::uint32_t depth_samples() const { return attachments.needs_flat_depth() ? 1 : output.samples(); }

  FrameAttachments attachments;
  OutputKey output;
  bool may_occlude = false;
  bool caps = false;
  bool order_independent = false;
  std::optional<Fill> sky;
};

}  // namespace myriad::render
