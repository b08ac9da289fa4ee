#pragma once

#include "render/mirror/range_allocator.hpp"
#include "render/pipeline_cache.hpp"

namespace myriad::render {

/// One slab, for the vertex stage.
extern const Layout heap_layout;

/// Memory for vertices and indices alike, in as few buffers, called slabs, as the device's largest binding allows.
/// Draws read a slab as vertices and indices, and shaders as an array of words (heap.wgsl).
class GeometryHeap {
 public:
  struct Block {
    std::uint32_t slab = 0;
    Range words;
  };

  explicit GeometryHeap(const gpu::Capabilities& device);

  /// In the slab `near` if that has room. A block that is too large to bind has a slab to itself, which only draws can
  /// read. `mesh` names it in an error.
  [[nodiscard]] Block allocate(std::uint64_t words, std::string_view mesh, std::uint32_t near = 0);
  void free(const Block& block) { slabs_[block.slab].words.free(block.words); }
  /// Sizes the buffers: after allocating, and before writing. Freeing a large one stalls the driver about as long as
  /// making one, so with `frees_later` those that it replaces stay until the next call.
  void fit(gpu::Commands& commands, bool frees_later = false);

  [[nodiscard]] const gpu::Buffer& buffer(std::uint32_t slab) const { return slabs_[slab].buffer; }
  [[nodiscard]] bool can_bind(std::uint32_t slab) const { return slabs_[slab].buffer.size <= slab_bytes_; }
  [[nodiscard]] const gpu::BindGroup& bind(PipelineCache& cache, std::uint32_t slab) {
    return cache.group(slabs_[slab].group, heap_layout, {slabs_[slab].buffer});
  }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Slab {
    RangeAllocator words;
    gpu::Buffer buffer;
    gpu::CachedBindGroup group;
  };
  std::uint64_t most_buffer_bytes_;
  std::uint64_t slab_bytes_;
  std::vector<Slab> slabs_;
  std::vector<gpu::Buffer> replaced_;
};

}  // namespace myriad::render
