#include "render/forward/draw_encoder.hpp"

namespace myriad::render {

DrawEncoder::DrawEncoder(const DrawSources& sources, gpu::RenderPass& pass, const OutputKey& output, std::uint32_t row)
    : sources_{sources}, pass_{pass}, output_{output} {
  pass.bind(0, sources.frame_group, ViewTable::offset(row));
}

gpu::RenderPass& DrawEncoder::pass() {
  page_.reset();
  batch_.reset();
  return pass_;
}

void DrawEncoder::bind_page(std::uint32_t page) {
  if (std::exchange(page_, page) != page) {
    PageHistory& history = sources_.pages[page];
    const ObjectPages::Page& held = sources_.mirror.objects.pages()[page];
    pass_.bind(1, sources_.cache.group(history.draw_group, objects_layout,
                                       {held.objects, sources_.mirror.appearances.shapes().buffer(),
                                        history.previous_objects.handle ? history.previous_objects : held.objects,
                                        held.extras, sources_.mirror.deforms.buffer}));
  }
}

void DrawEncoder::bind_batch(const BatchKey& key) {
  GeometryHeap& heap = sources_.mirror.geometry.heap();
  std::optional<BatchKey> bound = std::exchange(batch_, key);
  if (bound && bound->pipeline.pulled) {  // the heap may have taken the textures' group
    bound.reset();
  }
  if (!bound || bound->pipeline != key.pipeline) {
    pass_.use(sources_.program_of(key.pipeline).pipeline(key.pipeline, output_));
  }
  if (key.pipeline.maps != 0 && (!bound || bound->textures != key.textures)) {
    pass_.bind(2, sources_.mirror.materials.bind_textures(key.textures));
  }
  if (key.pipeline.pulled) {
    pass_.bind(key.pipeline.maps != 0 ? 3 : 2, heap.bind(sources_.cache, key.vertex_slab));
  } else if (!bound || bound->vertex_slab != key.vertex_slab || bound->index_slab != key.index_slab ||
             bound->pipeline.format.short_indices != key.pipeline.format.short_indices) {
    pass_.set_vertices(1, heap.buffer(key.vertex_slab));
    pass_.set_indices(heap.buffer(key.index_slab), key.pipeline.format.short_indices);
  }
}

void DrawEncoder::draw(std::span<const PageLists> lists, std::uint32_t view, const RasterRoutes& routes) {
  const bool gpu_counts = sources_.cache.context().capabilities().draw_count;
  for (std::uint32_t page = 0; page < lists.size(); ++page) {
    const PageLists& list = lists[page];
    const std::uint32_t first = view * list.parameters.draw_room;
    const std::uint32_t counts = counter::draw_counts + (view * list.parameters.batch_ids);
    const gpu::Buffer* instances = nullptr;
    for (const auto& [batch, draws] : list.batches->on_gpu()) {
      const BatchKey& key = list.batches->key(batch);
      if (is_left_out(key.pipeline, output_) || routes.computes(batch)) {
        continue;
      }
      if (const gpu::Buffer* wanted = key.pipeline.pulled ? &list.draws : &list.items[list.sorted];
          std::exchange(instances, wanted) != wanted) {
        pass_.set_vertices(0, *wanted);
      }
      bind_page(page);
      bind_batch(key);
      if (key.pipeline.pulled) {
        pass_.draw_indirect(list.draws, (first + draws.first) * sizeof(PulledChunk));
      } else if (gpu_counts) {
        pass_.multi_draw(list.draws, first + draws.first, draws.count, list.counters, counts + batch);
      } else {
        pass_.multi_draw(list.draws, first + draws.first, draws.count);
      }
    }
  }
}

void DrawEncoder::draw(const SortedList& list, Queue queue) {
  if (!list.listed().empty() && !list.runs(queue).empty()) {
    draw(list.listed());
    return;
  }
  bool has_items = false;
  for (const SortedList::Run& run : list.runs(queue)) {
    if (run.drawable) {
      sources_.mirror.drawables.draw(pass(), output_, *run.drawable);
      has_items = false;
      continue;
    }
    if (!std::exchange(has_items, true)) {
      pass_.set_vertices(0, list.item_buffer());
    }
    BatchKey key = sources_.mirror.appearances.batches().key(run.batch);
    key.pipeline.pulled = false;  // the CPU writes records
    if (is_left_out(key.pipeline, output_)) {
      continue;
    }
    bind_page(run.page);
    bind_batch(key);
    if (run.draws.count == 1) {
      pass_.draw(list.draws()[run.draws.first]);
    } else {
      pass_.multi_draw(list.draw_buffer(), run.draws.first, run.draws.count);
    }
  }
}

void DrawEncoder::fill(const gpu::RenderPipeline& pipeline, const gpu::BindGroup* inputs) {
  batch_.reset();
  pass_.use(pipeline);
  if (inputs != nullptr) {
    page_.reset();
    pass_.bind(1, *inputs);
  }
  pass_.draw(3);
}

void DrawEncoder::use_bounds_pipeline() {
  PipelineCache& cache = sources_.cache;
  batch_.reset();
  pass_.use(cache.pipeline("bounds.wgsl", output_.variant(), [&] {
    gpu::RenderPipelineDesc desc{.shader = cache.shader("bounds.wgsl", output_.defines(false)),
                                 .layouts = {cache.layout(frame_layout(output_)), cache.layout(objects_layout)},
                                 .streams = {{{{0, gpu::VertexType::uint3}}, true}},
                                 .topology = Topology::lines,
                                 .writes_depth = false};
    set_targets(desc, output_, Mixing::replaces);
    return desc;
  }));
}

void DrawEncoder::draw_bounds(std::span<const PageLists> lists) {
  use_bounds_pipeline();
  for (std::uint32_t page = 0; page < lists.size(); ++page) {
    bind_page(page);
    pass_.set_vertices(0, lists[page].items[lists[page].sorted]);
    pass_.draw_indirect(lists[page].counters);
  }
}

void DrawEncoder::draw_bounds(const SortedList& list) {
  constexpr std::uint32_t box_vertices = 24;
  use_bounds_pipeline();
  for (const SortedList::Run& run : list.runs()) {
    if (run.drawable) {
      continue;
    }
    const std::uint32_t first = list.draws()[run.draws.first].first_instance;
    const gpu::DrawRecord& last = list.draws()[run.draws.end() - 1];
    bind_page(run.page);
    pass_.set_vertices(0, list.item_buffer());
    pass_.draw(box_vertices, last.first_instance + last.instance_count - first, first);
  }
}

}  // namespace myriad::render
