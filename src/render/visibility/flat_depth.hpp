#pragma once

#include "render/frame_context.hpp"

namespace myriad::render {

/// Stands in for a multisampled depth buffer on a device that cannot read one: the same parts, drawn again with one
/// sample a pixel.
class FlatDepth {
 public:
  FlatDepth(const FrameInputs& frame, const Canvas& canvas);

  /// Adds what `draw` records.
  void add(const std::function<void(ForwardPass&)>& draw);
  [[nodiscard]] const gpu::Texture& texture() const { return texture_; }
  /// For occlusion: nowhere nearer than any sample of the canvas's depth, even where a slit misses the pixels' centres.
  [[nodiscard]] const gpu::Texture& lower_bound() const;

 private:
  const FrameInputs& frame_;
  const Canvas& canvas_;
  const gpu::Texture& texture_;
  bool begun_ = false;
};

}  // namespace myriad::render
