#pragma once

#include "gpu/commands.hpp"
#include "render/mirror/range_allocator.hpp"

namespace myriad::render {

/// Rows of four floats for deform.wgsl: meshes' morph targets and nodes' poses share one buffer, and so one binding.
struct DeformStore {
  RangeAllocator rows;
  gpu::Buffer buffer;

  /// More than a table can hold is refused by `allocate`, or by `fit`.
  [[nodiscard]] Range allocate(std::uint64_t count) {
    return rows.allocate(static_cast<std::uint32_t>(std::min<std::uint64_t>(count, 0xffffffff)));
  }
  /// After allocating, and before writing.
  void fit(gpu::Commands& commands) {
    buffer = rows.end() == 0 && buffer.size > gpu::Commands::piece_bytes ? gpu::Buffer{} : buffer;
    commands.grow(buffer, std::uint64_t{rows.end()} * sizeof(Vec4), gpu::use::storage, "poses and morph targets",
                  buffer.size);
  }
};

}  // namespace myriad::render
