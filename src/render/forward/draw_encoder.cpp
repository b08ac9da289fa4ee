#include "render/forward/draw_encoder.hpp"

namespace myriad::render {
namespace {

/// Data has no added light, and a cut-out is no solid.
bool is_left_out(const PipelineKey& key, const OutputKey& output) {
  return (output.purpose == Purpose::data &&
          (key.alpha_mode == AlphaMode::additive || key.has(feature::catches_shadows))) ||
         (output.purpose == Purpose::weighted && (!key.blends() || key.alpha_mode == AlphaMode::additive)) ||
         (output.purpose > Purpose::shadow && key.has_holes());
}

const gpu::RenderPipeline& pipeline_of(const DrawEncoder::Sources& sources, const PipelineKey& key,
                                       const OutputKey& output) {
  return (key.shader == detail::none ? sources.program : sources.mirror.materials.program(key.shader))
      .pipeline(key, output);
}

const gpu::Buffer& previous_objects(const PageHistory& history, const ObjectPages::Page& page) {
  return history.previous_objects.handle ? history.previous_objects : page.objects;
}

}  // namespace

DrawEncoder::DrawEncoder(const Sources& sources, gpu::RenderPass& pass, const OutputKey& output,
                         const gpu::BindGroup& frame_group, std::uint32_t row)
    : sources_{sources}, pass_{pass}, output_{output} {
  pass.bind(0, frame_group, ViewTable::offset(row));
}

void DrawEncoder::build_pipelines(const Sources& sources, const Batches& batches, const OutputKey& output) {
  for (const auto& [key, id] : batches.all()) {
    if (!is_left_out(key.pipeline, output)) {
      pipeline_of(sources, key.pipeline, output);
    }
  }
}

void DrawEncoder::bind_page(std::uint32_t page) {
  if (std::exchange(page_, page) != page) {
    PageHistory& history = sources_.pages[page];
    const ObjectPages::Page& held = sources_.mirror.objects.pages()[page];
    pass_.bind(1, sources_.cache.group(history.draw_group, objects_layout,
                                       {held.objects, sources_.mirror.appearances.shapes().buffer(),
                                        previous_objects(history, held), held.extras, sources_.mirror.deforms.buffer}));
  }
}

void DrawEncoder::bind_batch(const BatchKey& key) {
  SceneMirror& mirror = sources_.mirror;
  const std::optional<BatchKey> bound = std::exchange(batch_, key);
  if (!bound || bound->pipeline != key.pipeline) {
    pass_.use(pipeline_of(sources_, key.pipeline, output_));
  }
  if (key.pipeline.maps != 0 && (!bound || bound->textures != key.textures)) {
    pass_.bind(2, mirror.materials.bind_textures(key.textures));
  }
  if (!bound || bound->vertex_slab != key.vertex_slab) {
    const GeometryStore::VertexSlab& slab = mirror.geometry.vertex_slab(key.vertex_slab);
    pass_.set_vertices(1, slab.positions);
    if (slab.attributes.handle) {
      pass_.set_vertices(2, slab.attributes);
    }
  }
  if (!bound || bound->index_slab != key.index_slab) {
    pass_.set_indices(mirror.geometry.index_slab(key.index_slab).indices);
  }
}

void DrawEncoder::draw_pulled(const BatchKey& key, std::uint32_t page, const gpu::Buffer& chunks,
                              std::uint32_t header) {
  page_.reset();
  batch_.reset();
  SceneMirror& mirror = sources_.mirror;
  PageHistory& history = sources_.pages[page];
  const ObjectPages::Page& held = mirror.objects.pages()[page];
  pass_.use(pipeline_of(sources_, key.pipeline, output_));
  pass_.bind(1, sources_.cache.group(history.pull_group, pulled_objects_layout,
                                     {held.objects, {}, previous_objects(history, held)}));
  if (key.pipeline.maps != 0) {
    pass_.bind(2, mirror.materials.bind_textures(key.textures));
  }
  pass_.bind(key.pipeline.maps != 0 ? 3 : 2, mirror.geometry.bind(sources_.cache, key.vertex_slab, key.index_slab));
  pass_.set_vertices(0, chunks);
  pass_.draw_indirect(chunks, header * sizeof(PulledChunk));
}

void DrawEncoder::draw(const Batches& batches, const std::vector<PageLists>& lists, std::uint32_t view) {
  const bool gpu_counts = sources_.cache.context().capabilities().draw_count;
  for (std::uint32_t page = 0; page < lists.size(); ++page) {
    const PageLists& list = lists[page];
    const std::uint32_t first = view * list.parameters.draw_room;
    const std::uint32_t counts = counter::draw_counts + (view * list.parameters.batch_ids);
    bool has_items = false;
    for (const auto& [batch, draws] : batches.on_gpu()) {
      const BatchKey& key = batches.key(batch);
      if (is_left_out(key.pipeline, output_)) {
        continue;
      }
      if (key.pipeline.pulled) {
        draw_pulled(key, page, list.draws, first + draws.first);
        has_items = false;
        continue;
      }
      if (!std::exchange(has_items, true)) {
        pass_.set_vertices(0, list.items[list.sorted]);
      }
      bind_page(page);
      bind_batch(key);
      if (gpu_counts) {
        pass_.multi_draw(list.draws, first + draws.first, draws.count, list.counters, counts + batch);
      } else {
        pass_.multi_draw(list.draws, first + draws.first, draws.count);
      }
    }
  }
}

void DrawEncoder::draw(const SortedList& list, Queue queue, Drawables* drawables) {
  bool has_items = false;
  for (const SortedList::Run& run : list.runs(queue)) {
    if (run.drawable) {
      if (drawables != nullptr) {
        drawables->draw(pass_, output_, *run.drawable);
        page_.reset();
        batch_.reset();
        has_items = false;
      }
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
                                 .layouts = {cache.layout(frame_layout), cache.layout(objects_layout)},
                                 .streams = {{{{0, gpu::VertexType::uint3}}, true}},
                                 .topology = Topology::lines,
                                 .writes_depth = false};
    set_targets(desc, output_, Mixing::replaces);
    return desc;
  }));
}

void DrawEncoder::draw_bounds(const std::vector<PageLists>& lists) {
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
