#pragma once

#include "render/forward/pipeline_variants.hpp"
#include "render/visibility/sorted_list.hpp"

namespace myriad::render {

/// Records a scene's draws into a render pass.
class ForwardPass {
 public:
  ForwardPass(Kit& kit, SceneMirror& mirror) : kit_{kit}, mirror_{mirror} {}

  void build_pipelines(const OutputKey& output, bool background);
  /// Once for each render pass, before the others.
  void begin(gpu::RenderPass& pass);
  /// Fills the viewport with the frame's background, at the far plane.
  void draw_background(gpu::RenderPass& pass, const OutputKey& output);
  /// One multi-draw for each batch and page.
  void draw(gpu::RenderPass& pass, const OutputKey& output, const std::vector<PageLists>& lists);
  void draw(gpu::RenderPass& pass, const OutputKey& output, const SortedList& list);
  void draw_bounds(gpu::RenderPass& pass, const OutputKey& output, const std::vector<PageLists>& lists);
  void draw_bounds(gpu::RenderPass& pass, const OutputKey& output, const SortedList& list);

 private:
  void bind_page(gpu::RenderPass& pass, std::uint32_t page);
  void bind_batch(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t batch);
  const gpu::RenderPipeline& background_pipeline(const OutputKey& output);
  const gpu::RenderPipeline& bounds_pipeline(const OutputKey& output);

  Kit& kit_;
  SceneMirror& mirror_;
  gpu::CachedBindGroup frame_group_;
  std::vector<gpu::CachedBindGroup> page_groups_;
  // What the pass has bound.
  std::optional<std::uint32_t> page_;
  std::optional<BatchKey> batch_;
};

}  // namespace myriad::render
