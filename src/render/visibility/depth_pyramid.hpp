#pragma once

#include "render/pipeline_cache.hpp"
#include "render/view_table.hpp"

namespace myriad::render {

/// What occlusion is tested against. It lies in a buffer, not in mips: on OpenGL, reading one mip of a texture while
/// writing another fails with no error.
class DepthPyramid {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  explicit DepthPyramid(PipelineCache& cache);

  /// Lays out the levels for `uniforms.viewport`. Returns false if the device cannot hold them.
  [[nodiscard]] bool plan(FrameUniforms& uniforms, gpu::Commands& commands);
  void build_pipelines(std::uint32_t samples);
  /// `occluders` is the depth of hand-made occluders, at the viewport's size, or null.
  void build(const gpu::Texture& depth, const gpu::Texture* occluders, const FrameUniforms& uniforms,
             const ViewTable& views, gpu::Commands& commands);

  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
  void count(MemoryUse& use) const { use.visibility += buffer_.size; }

 private:
  PipelineCache& cache_;
  gpu::Buffer buffer_;
};

}  // namespace myriad::render
