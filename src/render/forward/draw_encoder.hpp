#pragma once

#include "render/drawable.hpp"
#include "render/forward/program.hpp"
#include "render/view_table.hpp"
#include "render/visibility/sorted_list.hpp"

namespace myriad::render {

/// Records a scene's parts into one render pass, and binds only what differs from the draw before.
class DrawEncoder {
 public:
  struct Sources {
    PipelineCache& cache;
    Program& program;  ///< For materials with no shader of their own.
    SceneMirror& mirror;
    std::vector<PageHistory>& pages;
  };

  /// `frame_group` fits the output's purpose. `row` is of the table of views.
  DrawEncoder(const Sources& sources, gpu::RenderPass& pass, const OutputKey& output, const gpu::BindGroup& frame_group,
              std::uint32_t row = 0);

  static void build_pipelines(const Sources& sources, const Batches& batches, const OutputKey& output);

  /// One multi-draw for each batch and page, of one of the lists' views.
  void draw(const Batches& batches, const std::vector<PageLists>& lists, std::uint32_t view = 0);
  void draw(const SortedList& list, Queue queue, Drawables* drawables = nullptr);
  void draw_bounds(const std::vector<PageLists>& lists);
  void draw_bounds(const SortedList& list);
  /// One triangle over the viewport, with a group 1 of its own if it needs one.
  void fill(const gpu::RenderPipeline& pipeline, const gpu::BindGroup* inputs = nullptr);

 private:
  void draw_pulled(const BatchKey& key, std::uint32_t page, const gpu::Buffer& chunks, std::uint32_t header);
  void bind_page(std::uint32_t page);
  void bind_batch(const BatchKey& key);
  void use_bounds_pipeline();

  Sources sources_;
  gpu::RenderPass& pass_;
  OutputKey output_;
  std::optional<std::uint32_t> page_;
  std::optional<BatchKey> batch_;
};

}  // namespace myriad::render
