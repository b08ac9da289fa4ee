#include "render/forward/forward_pass.hpp"

namespace myriad::render {

void ForwardPass::build_pipelines(const OutputKey& output, bool background) {
  if (background) {
    background_pipeline(output);
  }
  for (const auto& [key, id] : mirror_.appearances.batches().all()) {
    std::ignore = forward_pipeline(kit_, key.pipeline, output);
  }
}

void ForwardPass::begin(gpu::RenderPass& pass) {
  page_.reset();
  batch_.reset();
  page_groups_.resize(mirror_.objects.pages().size());
  pass.bind(0, kit_.group(frame_group_, frame_layout,
                          {kit_.frame_uniforms(), mirror_.materials.rows().buffer(), mirror_.materials.uv_transforms(),
                           mirror_.lights.buffer(), kit_.brdf_table().view, kit_.smooth_sampler()}));
}

void ForwardPass::bind_page(gpu::RenderPass& pass, std::uint32_t page) {
  if (std::exchange(page_, page) != page) {
    pass.bind(1, kit_.group(page_groups_[page], objects_layout,
                            {mirror_.objects.pages()[page].objects, mirror_.appearances.shapes().buffer()}));
  }
}

void ForwardPass::bind_batch(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t batch) {
  const BatchKey& key = mirror_.appearances.batches().key(batch);
  const std::optional<BatchKey> bound = std::exchange(batch_, key);
  if (!bound || bound->pipeline != key.pipeline) {
    pass.use(forward_pipeline(kit_, key.pipeline, output));
  }
  if (key.pipeline.maps != 0 && (!bound || bound->textures != key.textures)) {
    pass.bind(2, mirror_.materials.bind_textures(key.textures));
  }
  if (!bound || bound->vertex_slab != key.vertex_slab) {
    const GeometryStore::VertexSlab& slab = mirror_.geometry.vertex_slab(key.vertex_slab);
    pass.set_vertices(1, slab.positions);
    if (slab.attributes.handle) {
      pass.set_vertices(2, slab.attributes);
    }
  }
  if (!bound || bound->index_slab != key.index_slab) {
    pass.set_indices(mirror_.geometry.index_slab(key.index_slab).indices);
  }
}

void ForwardPass::draw(gpu::RenderPass& pass, const OutputKey& output, const std::vector<PageLists>& lists) {
  const bool gpu_counts = kit_.context().capabilities().draw_count;
  for (std::uint32_t page = 0; page < lists.size(); ++page) {
    const PageLists& list = lists[page];
    bind_page(pass, page);
    pass.set_vertices(0, list.items[list.sorted]);
    for (const auto& [batch, draws] : mirror_.appearances.batches().on_gpu()) {
      bind_batch(pass, output, batch);
      if (gpu_counts) {
        pass.multi_draw(list.draws, draws.first, draws.count, list.counters, counter::draw_counts + batch);
      } else {
        pass.multi_draw(list.draws, draws.first, draws.count);
      }
    }
  }
}

void ForwardPass::draw(gpu::RenderPass& pass, const OutputKey& output, const SortedList& list) {
  if (!list.runs().empty()) {
    pass.set_vertices(0, list.item_buffer());
  }
  for (const auto& [batch, page, draws] : list.runs()) {
    if (output.data && mirror_.appearances.batches().key(batch).pipeline.alpha_mode == AlphaMode::additive) {
      continue;
    }
    bind_page(pass, page);
    bind_batch(pass, output, batch);
    if (draws.count == 1) {
      pass.draw(list.draws()[draws.first]);
    } else {
      pass.multi_draw(list.draw_buffer(), draws.first, draws.count);
    }
  }
}

const gpu::RenderPipeline& ForwardPass::background_pipeline(const OutputKey& output) {
  return kit_.pipeline("background.wgsl", output.attachment_bits(), [&] {
    return gpu::RenderPipelineDesc{.shader = kit_.shader("background.wgsl"),
                                   .layouts = {kit_.layout(frame_layout)},
                                   .color = output.color,
                                   .depth = output.depth,
                                   .tests_depth = false,
                                   .samples = output.samples()};
  });
}

void ForwardPass::draw_background(gpu::RenderPass& pass, const OutputKey& output) {
  batch_.reset();
  pass.use(background_pipeline(output));
  pass.draw(3);
}

const gpu::RenderPipeline& ForwardPass::bounds_pipeline(const OutputKey& output) {
  batch_.reset();
  return kit_.pipeline("bounds.wgsl", output.attachment_bits(), [&] {
    return gpu::RenderPipelineDesc{.shader = kit_.shader("bounds.wgsl"),
                                   .layouts = {kit_.layout(frame_layout), kit_.layout(objects_layout)},
                                   .streams = {{{{0, gpu::VertexType::uint3}}, true}},
                                   .topology = Topology::lines,
                                   .color = output.color,
                                   .depth = output.depth,
                                   .writes_depth = false,
                                   .samples = output.samples()};
  });
}

void ForwardPass::draw_bounds(gpu::RenderPass& pass, const OutputKey& output, const std::vector<PageLists>& lists) {
  pass.use(bounds_pipeline(output));
  for (std::uint32_t page = 0; page < lists.size(); ++page) {
    bind_page(pass, page);
    pass.set_vertices(0, lists[page].items[lists[page].sorted]);
    pass.draw_indirect(lists[page].counters);
  }
}

void ForwardPass::draw_bounds(gpu::RenderPass& pass, const OutputKey& output, const SortedList& list) {
  constexpr std::uint32_t box_vertices = 24;
  pass.use(bounds_pipeline(output));
  for (const SortedList::Run& run : list.runs()) {
    const std::uint32_t first = list.draws()[run.draws.first].first_instance;
    const gpu::DrawRecord& last = list.draws()[run.draws.end() - 1];
    bind_page(pass, run.page);
    pass.set_vertices(0, list.item_buffer());
    pass.draw(box_vertices, last.first_instance + last.instance_count - first, first);
  }
}

}  // namespace myriad::render
