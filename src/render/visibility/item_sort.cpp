#include "render/visibility/item_sort.hpp"

#include <bit>

namespace myriad::render {

using gpu::Slot;

const Layout sort_byte_layout{{Slot::uniform}};

namespace {

const Layout items_layout{{Slot::uniform}, {Slot::write}, {Slot::read}, {Slot::write}, {Slot::write}};
const Kernel gather{"sort.wgsl", "gather", {&sort_byte_layout, &items_layout}};
const Kernel count_digits{"sort.wgsl", "count_digits", {&sort_byte_layout, &items_layout}};
const Kernel scatter{"sort.wgsl", "scatter", {&sort_byte_layout, &items_layout}};

/// Binds a step that moves the items to the other buffer.
void bind_step(PipelineCache& cache, gpu::ComputePass& pass, SortLists& lists, std::uint32_t byte) {
  const std::uint32_t from = std::exchange(lists.sorted, 1 - lists.sorted);
  pass.bind(0, cache.group(lists.byte_groups[byte], sort_byte_layout, {cache.step(byte)}));
  pass.bind(1, cache.group(lists.item_groups[from], items_layout,
                           {lists.parameter_buffer, lists.counters, lists.items[from], lists.items[lists.sorted],
                            lists.digit_counts}));
}

}  // namespace

std::uint32_t bits_for(std::uint32_t count) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(count, 1U) - 1));
}

std::uint32_t sort_tiles(std::uint32_t chunks) { return std::min(divide_up(chunks, 4), workgroup_size); }

void build_sort_pipelines(PipelineCache& cache, bool gathers) {
  if (gathers) {
    cache.pipeline(gather);
  }
  cache.pipeline(count_digits);
  cache.pipeline(scatter);
}

void gather_items(PipelineCache& cache, gpu::ComputePass& pass, SortLists& lists, std::uint32_t chunks) {
  lists.sorted = 0;
  bind_step(cache, pass, lists, 0);
  pass.dispatch(cache.pipeline(gather), chunks);
}

void sort_items(PipelineCache& cache, gpu::ComputePass& pass, SortLists& lists, Range key_bytes, std::uint32_t tiles) {
  for (std::uint32_t byte = key_bytes.first; byte < key_bytes.end(); ++byte) {
    bind_step(cache, pass, lists, byte);
    pass.dispatch(cache.pipeline(count_digits), tiles);
    pass.dispatch(cache.pipeline(scatter), tiles);
  }
}

}  // namespace myriad::render
