#include "render/views/atlas_lists.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout rows_layout{{Slot::read}};
const Layout objects_only{{Slot::uniform}, {Slot::write}, {Slot::write}, {Slot::read},  {Slot::read},
                          {Slot::read},    {Slot::read},  {Slot::read},  {Slot::unused}};
const Layout with_pieces{{Slot::uniform}, {Slot::write}, {Slot::write}, {Slot::read}, {Slot::read},
                         {Slot::read},    {Slot::read},  {Slot::read},  {Slot::read}};
const std::array<Kernel, 4> kernels{
    {{"atlas_cull.wgsl", "cull", {&rows_layout, &objects_only}, {"ATLAS"}},
     {"atlas_cull.wgsl", "cull", {&rows_layout, &objects_only}, {"ATLAS", "CASTERS"}},
     {"atlas_cull.wgsl", "cull", {&rows_layout, &with_pieces}, {"ATLAS", "PIECES"}},
     {"atlas_cull.wgsl", "cull", {&rows_layout, &with_pieces}, {"ATLAS", "CASTERS", "PIECES"}}}};

constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);

bool has_pieces(const SceneMirror& mirror) { return mirror.appearances.pieces().allocated_end() > 0; }

}  // namespace

bool AtlasLists::fits(const SceneMirror& mirror, const gpu::Capabilities& device) {
  return device.max_storage_buffers >= (has_pieces(mirror) ? 9U : 8U) &&
         bits_for(mirror.geometry.records().allocated_end()) + bits_for(mirror.appearances.batches().id_end()) < 32;
}

std::span<const PageLists> AtlasLists::cull(const SceneMirror& mirror, const gpu::Buffer& rows, std::uint32_t views,
                                            std::uint32_t chunks, bool of_casters, gpu::Commands& commands) {
  const AppearanceTable& appearances = mirror.appearances;
  ListParameters& parameters = lists_.parameters;
  parameters = {.batch_ids = std::max((of_casters ? appearances.depth_batches() : appearances.batches()).id_end(), 1U),
                .tiles = sort_tiles(views * chunks),
                .chunks = views * chunks};
  const Range key_bytes = lay_out_keys(parameters, mirror.geometry.records().allocated_end(),
                                       of_casters ? 1 : appearances.depth_buckets(), false);
  commands.grow(lists_.parameter_buffer, sizeof parameters, gpu::use::uniform, "the draw lists");
  commands.write(lists_.parameter_buffer, parameters);
  fit_items(lists_, commands);
  commands.clear(lists_.counters, word_bytes * counter::draw_counts);

  PipelineCache& cache = mirror.cache;
  const ObjectPages::Page& page = mirror.objects.pages().front();
  const Kernel& kernel = kernels.at((of_casters ? 1U : 0U) + (has_pieces(mirror) ? 2U : 0U));
  gpu::CachedBindGroup of_rows;
  gpu::CachedBindGroup of_objects;
  gpu::ComputePass pass = commands.compute(of_casters ? "shadows" : "cull");
  pass.bind(0, cache.group(of_rows, rows_layout, {rows}));
  pass.bind(
      1, cache.group(of_objects, *kernel.layouts.back(),
                     {lists_.parameter_buffer, lists_.counters, lists_.items[0], page.objects,
                      appearances.levels().buffer(), appearances.shapes().buffer(), page.chunk_bounds,
                      mirror.members.buffer(), has_pieces(mirror) ? appearances.pieces().buffer() : gpu::Binding{}}));
  pass.dispatch(cache.pipeline(kernel), chunks, views);
  gather_items(cache, pass, lists_, parameters.chunks);
  sort_items(cache, pass, lists_, key_bytes, parameters.tiles);
  return {&lists_, 1};
}

}  // namespace myriad::render
