#pragma once

#include "render/frame_uniforms.hpp"
#include "render/pipeline_cache.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Draws a scene's hand-made occluder boxes into a depth texture of their own, so that they never touch the picture.
class OccluderPass {
 public:
  explicit OccluderPass(PipelineCache& cache) : cache_{cache} {}
  void draw(const detail::SceneState& scene, const Viewpoint& viewpoint, const gpu::Texture& depth,
            gpu::Commands& commands);

 private:
  PipelineCache& cache_;
  gpu::Buffer boxes_;
};

}  // namespace myriad::render
