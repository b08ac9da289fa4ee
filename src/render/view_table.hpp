#pragma once

#include "gpu/commands.hpp"
#include "gpu/pipelines.hpp"
#include "render/frame_uniforms.hpp"
#include "render/resource_store.hpp"

namespace myriad::render {

/// Shared with WGSL.
namespace view_table {
inline constexpr std::uint32_t rows_in_a_dispatch = 64;  ///< A uniform binding holds 64 KiB.
}  // namespace view_table

/// The views of a frame, while passes work them out.
struct Views {
  static constexpr Lifetime lifetime = Lifetime::frame;

  Viewpoint camera;                   ///< With the jitter.
  std::vector<FrameUniforms> others;  ///< The shadow maps to draw.
  std::optional<Viewpoint> previous;  ///< Where the view's last frame looked from.
  DMat4 previous_clip_from_eye{1};    ///< Only under TAA.
};

/// Those on the GPU, written once a frame: the camera in row 0, and then the others.
class ViewTable {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  void upload(std::span<const FrameUniforms> rows, gpu::Commands& commands) {
    // `rows()` may start at the last one.
    commands.grow(buffer_, offset(static_cast<std::uint32_t>(rows.size()) + view_table::rows_in_a_dispatch),
                  gpu::use::uniform, "the table of views");
    commands.write(buffer_, 0, rows);
  }

  /// One row: the camera's, unless it is bound with an offset.
  [[nodiscard]] gpu::Binding row() const { return {buffer_, offset(1)}; }
  /// For a shader with MANY_VIEWS.
  [[nodiscard]] gpu::Binding rows() const { return {buffer_, offset(view_table::rows_in_a_dispatch)}; }
  [[nodiscard]] static std::uint32_t offset(std::uint32_t row) { return row * std::uint32_t{sizeof(FrameUniforms)}; }

 private:
  gpu::Buffer buffer_;
};

}  // namespace myriad::render
