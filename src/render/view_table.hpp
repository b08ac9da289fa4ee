#pragma once

#include "gpu/commands.hpp"
#include "gpu/pipelines.hpp"
#include "render/frame_uniforms.hpp"

namespace myriad::render {

/// Shared with WGSL.
namespace view_table {
inline constexpr std::uint32_t rows_in_a_dispatch = 64;  ///< A uniform binding holds 64 KiB.
}  // namespace view_table

/// Every view of the frame that is being recorded, written once: the camera in row 0, then the shadow maps to draw.
class ViewTable {
 public:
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
