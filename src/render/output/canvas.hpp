#pragma once

#include "render/forward/pipeline_variants.hpp"
#include "render/output/target_pool.hpp"

namespace myriad::render {

/// Where a frame must end up.
struct Destination {
  gpu::Texture color;
  std::optional<gpu::Texture> depth{};
  Rect area;  ///< Inside the textures, and not empty.
  bool keep = false;
};

/// Checks a caller's textures. The area is all of them.
[[nodiscard]] Destination wrap_target(gpu::Context& context, WGPUTextureImpl* color, WGPUTextureImpl* depth, bool keep);

/// The attachments that a frame is drawn into. They are the destination's own wherever that gives the right picture;
/// otherwise the frame is drawn aside, and `finish` copies it in.
class Canvas {
 public:
  Canvas(const Destination& destination, const ViewSettings& settings, const gpu::Capabilities& device);

  /// With no word on lamps.
  [[nodiscard]] const OutputKey& output() const { return output_; }
  /// Within the attachments.
  [[nodiscard]] const Rect& viewport() const { return viewport_; }
  [[nodiscard]] bool is_aside() const { return aside_; }
  [[nodiscard]] bool depth_is_readable() const { return depth_desc_.bindable; }
  /// As the shader writes it.
  [[nodiscard]] const Color& background() const { return background_; }
  /// Whether the background must be drawn, because clearing would reach outside the viewport.
  [[nodiscard]] bool needs_background() const { return !aside_ && !destination_.keep && !whole_; }

  void take_textures(TargetPool& pool, std::vector<PooledTexture>& held);
  [[nodiscard]] const gpu::Texture& depth() const { return *depth_; }
  [[nodiscard]] gpu::RenderPassDesc pass(bool first, bool last) const;
  void build_pipelines(Kit& kit) const;
  void finish(Kit& kit, gpu::Commands& commands) const;

 private:
  [[nodiscard]] const gpu::RenderPipeline& composite_pipeline(Kit& kit) const;

  const Destination& destination_;
  OutputKey output_;
  Rect viewport_;
  Color background_;
  bool whole_ = false;
  bool aside_ = false;
  gpu::TextureDesc depth_desc_;
  const gpu::Texture* flat_ = nullptr;   // the destination, or the texture aside
  const gpu::Texture* color_ = nullptr;  // `flat_`, or a multisampled texture that resolves into it
  const gpu::Texture* depth_ = nullptr;
};

}  // namespace myriad::render
