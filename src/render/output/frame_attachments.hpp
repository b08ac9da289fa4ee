#pragma once

#include <myriad/target.hpp>

#include "render/forward/output_key.hpp"
#include "render/output/target_pool.hpp"
#include "render/post/post_chain.hpp"

namespace myriad::render {

/// Where a frame must end up.
struct Destination {
  gpu::Texture color;
  std::optional<gpu::Texture> depth{};
  Rect area;  ///< Inside the textures, and not empty.
  bool keep = false;
  std::optional<gpu::TexelPlace> copied_to = gpu::TexelPlace{};  ///< Its mip and layer; none if it takes no copies.
  bool more_data = false;                                        ///< As in OutputKey.
  /// With that: the view's history has the objects of an earlier step, and its uniforms that step's camera and clock.
  bool flow = false;
};

/// Checks a caller's textures. The area is all of them. None, for a target with no colour.
[[nodiscard]] std::optional<Destination> wrap_target(gpu::Context& context, const Target& target);

/// A background as a target of this format is to hold it.
[[nodiscard]] Color premultiplied(Color color, gpu::Format format);

/// A texture to draw into, and the one with a single sample that it resolves into. They may be the same.
struct Attachment {
  const gpu::Texture* drawn = nullptr;
  const gpu::Texture* flat = nullptr;
  [[nodiscard]] gpu::ColorAttachment attachment(std::optional<Color> clear, bool resolves, bool last) const;
};

/// Where a render pass stands among those that use a frame's attachments.
struct AttachmentUse {
  bool first = false;
  bool resolves = false;
  bool last = false;
  bool keeps_depth = true;
};

/// The attachments that a frame is drawn into. They are the destination's own wherever that gives the right picture;
/// otherwise the frame is drawn off screen, and `finish` copies it in.
class FrameAttachments {
 public:
  /// `is_read` says that the frame reads its own picture while it draws.
  FrameAttachments(const Destination& destination, const ViewSettings& settings, Color behind, bool is_read,
                   const gpu::Capabilities& device);

  /// With no word on the scene.
  [[nodiscard]] const OutputKey& output() const { return output_; }
  [[nodiscard]] const PostNeeds& post() const { return post_; }
  /// Within the attachments.
  [[nodiscard]] const Rect& viewport() const { return viewport_; }
  [[nodiscard]] Size picture() const { return {viewport_.width, viewport_.height}; }
  [[nodiscard]] bool is_off_screen() const { return off_screen_; }
  [[nodiscard]] bool depth_is_readable() const { return depth_desc_.bindable; }
  /// Whether a FlatDepth must be read in its place.
  [[nodiscard]] bool needs_flat_depth() const { return needs_flat_depth_; }
  /// As the shader writes it.
  [[nodiscard]] const Color& background() const { return background_; }
  /// Whether the background must be drawn, because clearing would reach outside the viewport.
  [[nodiscard]] bool needs_background() const {
    return !destination_.keep && !whole_ && (!off_screen_ || destination_.depth);
  }
  /// The destination, if a pass can write all of it in linear colour.
  [[nodiscard]] const gpu::Texture* direct() const;

  /// Whether the destination needs no more than a finished picture, so that a frame may leave the attachments unused.
  [[nodiscard]] bool can_do_without() const {
    return !destination_.depth && destination_.color.desc.samples == 1 && !destination_.keep;
  }
  /// Whether such a picture can be copied into it, as rows of texels: of sRGB, or of data.
  [[nodiscard]] bool takes_packed_rows() const {
    const gpu::Format format = destination_format();
    return can_do_without() && destination_.copied_to && (gpu::is_srgb(format) || format == gpu::Format::rgba32_uint);
  }
  [[nodiscard]] gpu::Format destination_format() const { return destination_.color.desc.format; }

  void take_textures(const FrameTargets& targets);
  /// Another, of this size or the attachments', with their samples.
  [[nodiscard]] Attachment take_attachment(gpu::Format format, std::optional<Size> size = {}) const;
  [[nodiscard]] Size size() const { return depth_desc_.size; }
  [[nodiscard]] const Attachment& surface() const { return surface_; }
  [[nodiscard]] gpu::RenderPassDesc pass(const AttachmentUse& use) const;

  /// An attachment's viewport alone, or null for one that the frame lacks. It is drawn off screen.
  [[nodiscard]] const gpu::Texture* cropped(const Attachment& whole, gpu::Commands& commands) const;
  void build_pipelines(PipelineCache& cache) const;
  void finish(PipelineCache& cache, const gpu::Texture& picture, gpu::Commands& commands) const;
  void finish(const gpu::Buffer& packed_rows, std::uint32_t row_bytes, gpu::Commands& commands) const;

 private:
  friend struct ResolvedColor;
  friend struct StoredDepth;
  [[nodiscard]] const gpu::RenderPipeline& composite_pipeline(PipelineCache& cache) const;

  const Destination& destination_;
  PostNeeds post_;
  OutputKey output_;
  Rect viewport_;
  Color background_;
  bool whole_ = false;
  bool off_screen_ = false;
  bool needs_flat_depth_ = false;
  gpu::TextureDesc depth_desc_;
  const FrameTargets* targets_ = nullptr;
  Attachment color_;
  Attachment light_;
  Attachment surface_;
  const gpu::Texture* depth_ = nullptr;
};

}  // namespace myriad::render
