#pragma once

#include "render/pipeline_cache.hpp"

namespace myriad::render {

/// Draws a scene's hand-made occluder boxes into a depth texture of their own, so that they never touch the picture.
class OccluderPass {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  explicit OccluderPass(PipelineCache& cache) : cache_{cache} {}
  void draw(std::span<const Mat4> clip_from_boxes, const gpu::Texture& depth, gpu::Commands& commands);

 private:
  PipelineCache& cache_;
  gpu::Buffer boxes_;
};

}  // namespace myriad::render
