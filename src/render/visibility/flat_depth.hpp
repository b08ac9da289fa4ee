#pragma once

#include "render/frame_inputs.hpp"

namespace myriad::render {

/// Stands in for a multisampled depth buffer on a device that cannot read one: the same parts, drawn again with one
/// sample a pixel.
class FlatDepth {
 public:
  FlatDepth(const FrameInputs& frame, const FrameAttachments& attachments);

  /// Adds what `draw` records.
  void add(const std::function<void(DrawEncoder&)>& draw);
  [[nodiscard]] const gpu::Texture& texture() const { return texture_; }
  /// For occlusion: nowhere nearer than any sample of the attachments' depth, even where a slit misses the pixels'
  /// centres.
  [[nodiscard]] const gpu::Texture& lower_bound() const;

 private:
  const FrameInputs& frame_;
  const FrameAttachments& attachments_;
  const gpu::Texture& texture_;
  bool begun_ = false;
};

}  // namespace myriad::render
