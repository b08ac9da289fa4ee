#pragma once

#include "render/frame_uniforms.hpp"
#include "render/kit.hpp"

namespace myriad::render {

/// What occlusion is tested against. It lies in a buffer, not in mips: on OpenGL, reading one mip of a texture while
/// writing another fails with no error. Views take turns with it.
class DepthPyramid {
 public:
  explicit DepthPyramid(Kit& kit);

  /// Lays out the levels for `uniforms.viewport`. Returns false if the device cannot hold them.
  [[nodiscard]] bool plan(FrameUniforms& uniforms, gpu::Commands& commands);
  void build_pipelines(std::uint32_t samples);
  /// `occluders` is the depth of hand-made occluders, at the viewport's size, or null.
  void build(const gpu::Texture& depth, const gpu::Texture* occluders, const FrameUniforms& uniforms,
             gpu::Commands& commands);

  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }

 private:
  Kit& kit_;
  gpu::Buffer buffer_;
};

}  // namespace myriad::render
