#pragma once

#include "render/forward/draw_encoder.hpp"
#include "render/frame_plan.hpp"

namespace myriad::render {

/// Stands in for a multisampled depth buffer on a device that cannot read one: the same parts, drawn again with one
/// sample a pixel.
struct FlatDepth {
  static constexpr Lifetime lifetime = Lifetime::frame;
  static FlatDepth make(const FramePlan& plan, const ViewSettings& settings, const FrameTargets& targets,
                        gpu::Commands& commands) {
    return {plan.attachments, shadow_output(settings), targets, commands};
  }

  /// Adds what `draw` records.
  void add(const UnshadedParts& parts, const std::function<void(DrawEncoder&)>& draw);
  /// For occlusion: nowhere nearer than any sample of `depth`, even where a slit misses the pixels'
  /// centres.
  [[nodiscard]] const gpu::Texture& lower_bound(PipelineCache& cache, const gpu::Texture& depth) const;

  const FrameAttachments& attachments;
  OutputKey output;
  const FrameTargets& targets;
  gpu::Commands& commands;
  const gpu::Texture* texture = nullptr;  ///< From the first `add` on.
};

}  // namespace myriad::render
