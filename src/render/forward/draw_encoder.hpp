#pragma once

#include "render/forward/draw_sources.hpp"
#include "render/visibility/sorted_list.hpp"

namespace myriad::render {

/// Records a scene's parts into one render pass, and binds only what differs from the draw before.
class DrawEncoder {
 public:
  /// The sources fit the output's purpose, and outlive it. `row` is of the table of views.
  DrawEncoder(const DrawSources& sources, gpu::RenderPass& pass, const OutputKey& output, std::uint32_t row = 0);

  /// One multi-draw for each batch and page, of one of the lists' views. It leaves out what `routes` computes.
  void draw(std::span<const PageLists> lists, std::uint32_t view = 0, const RasterRoutes& routes = {});
  void draw(const SortedList& list, Queue queue);
  void draw_bounds(std::span<const PageLists> lists);
  void draw_bounds(const SortedList& list);
  [[nodiscard]] const OutputKey& output() const { return output_; }
  /// For your own pipelines, made for `output`. Leave group 0 (frame_layout) bound.
  [[nodiscard]] gpu::RenderPass& pass();
  /// One triangle over the viewport, with a group 1 of its own if it needs one.
  void fill(const gpu::RenderPipeline& pipeline, const gpu::BindGroup* inputs = nullptr);

 private:
  void bind_page(std::uint32_t page);
  void bind_batch(const BatchKey& key);
  void use_bounds_pipeline();

  const DrawSources& sources_;
  gpu::RenderPass& pass_;
  OutputKey output_;
  std::optional<std::uint32_t> page_;
  std::optional<BatchKey> batch_;
};

}  // namespace myriad::render
