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
  /// It has the hardware's depth, the compute rasteriser's, or both.
  struct Sources {
    const gpu::Texture* drawn = nullptr;
    const gpu::Buffer* computed = nullptr;
    const gpu::Texture* occluders = nullptr;  ///< Of those made by hand, at the viewport's size; or null.
    std::uint32_t samples = 1;
  };
  void build_pipelines(std::uint32_t samples, bool drawn, bool computed);
  void build(const Sources& sources, const FrameUniforms& uniforms, const ViewTable& views, gpu::Commands& commands);

  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
  void count(MemoryUse& use) const { use.visibility += buffer_.size; }

 private:
  PipelineCache& cache_;
  gpu::Buffer buffer_;
};

}  // namespace myriad::render
