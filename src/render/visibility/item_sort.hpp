#pragma once

#include "render/mirror/range_allocator.hpp"
#include "render/pipeline_cache.hpp"

// The radix sort of sort.wgsl, which orders the draw lists and blended particles.
namespace myriad::render {

struct SortLists {
  gpu::Buffer parameter_buffer;  ///< ListParameters.
  gpu::Buffer counters;
  gpu::Buffer digit_counts;
  std::array<gpu::Buffer, 2> items;
  std::uint32_t sorted = 0;  ///< Which of `items` holds them now.
  std::array<gpu::CachedBindGroup, 4> byte_groups;
  std::array<gpu::CachedBindGroup, 2> item_groups;
};

/// Of group 0, which a sort leaves bound.
extern const Layout sort_byte_layout;

/// To tell `count` things apart.
[[nodiscard]] std::uint32_t bits_for(std::uint32_t count);
/// For items that fill this many workgroups.
[[nodiscard]] std::uint32_t sort_tiles(std::uint32_t chunks);

void build_sort_pipelines(PipelineCache& cache, bool gathers);
/// Closes the gaps that culling left in the first buffer.
void gather_items(PipelineCache& cache, gpu::ComputePass& pass, SortLists& lists, std::uint32_t chunks);
/// Each byte moves the items to the other buffer.
void sort_items(PipelineCache& cache, gpu::ComputePass& pass, SortLists& lists, Range key_bytes, std::uint32_t tiles);

}  // namespace myriad::render
