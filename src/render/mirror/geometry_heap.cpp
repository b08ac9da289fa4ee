#include "render/mirror/geometry_heap.hpp"

#include "base/fail.hpp"
#include "render/mirror/gpu_table.hpp"

namespace myriad::render {
namespace {

constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);
/// A slab grows by a copy, and is held twice meanwhile.
constexpr std::uint64_t largest_slab_bytes = 1 << 30;

}  // namespace

const Layout heap_layout{{gpu::Slot::read, gpu::Stage::vertex}};

GeometryHeap::GeometryHeap(const gpu::Capabilities& device)
    : most_buffer_bytes_{std::min(device.max_buffer_bytes, word_bytes * std::numeric_limits<std::uint32_t>::max())},
      slab_bytes_{std::min(device.max_binding_bytes / 16 * 16, largest_slab_bytes)} {}

GeometryHeap::Block GeometryHeap::allocate(std::uint64_t words, std::string_view mesh, std::uint32_t near) {
  if (words * word_bytes > most_buffer_bytes_) {
    fail(ErrorCode::limit, "mesh \"{}\" needs a buffer of {} MiB, and this device's end at {} MiB: split the mesh",
         mesh, (words * word_bytes) >> 20U, most_buffer_bytes_ >> 20U);
  }
  const auto count = static_cast<std::uint32_t>(std::max<std::uint64_t>(words, 1));  // so that its slab has a buffer
  for (std::size_t tried = 0; tried < slabs_.size(); ++tried) {
    const auto slab = static_cast<std::uint32_t>((near + tried) % slabs_.size());
    if (const auto range = slabs_[slab].words.allocate(count, static_cast<std::uint32_t>(slab_bytes_ / word_bytes))) {
      return {slab, *range};
    }
  }
  const auto empty = std::ranges::find_if(slabs_, [](const Slab& slab) { return slab.words.end() == 0; });
  const auto slab = static_cast<std::uint32_t>(empty - slabs_.begin());
  return {slab, grown_to(slabs_, slab).words.allocate(count)};
}

void GeometryHeap::fit(gpu::Commands& commands, bool frees_later) {
  replaced_.clear();
  for (Slab& slab : slabs_) {
    gpu::Buffer& buffer = slab.buffer;
    const std::uint64_t serial = buffer.serial;
    const std::uint64_t bytes = slab.words.end() * word_bytes;
    const std::uint64_t largest = std::max(slab_bytes_, (bytes + 15) / 16 * 16);
    const std::uint32_t uses = gpu::use::vertex | gpu::use::index | (bytes <= slab_bytes_ ? gpu::use::storage : 0);
    const bool is_wasteful = bytes < buffer.size / 8 && buffer.size > gpu::Commands::piece_bytes;
    if (bytes == 0) {
      buffer = {};
    } else if (bytes > buffer.size || buffer.size > largest || is_wasteful) {
      const std::uint64_t wanted = bytes > buffer.size ? std::max(bytes, buffer.size * 3 / 2) : 2 * bytes;
      const gpu::Buffer before =
          std::exchange(buffer, commands.context().create_buffer(std::min(wanted, largest), uses, "geometry"));
      commands.copy(before, buffer, std::min(bytes, before.size));
      if (frees_later) {
        replaced_.push_back(before);
      }
    }
    if (buffer.serial != serial) {
      slab.group = {};  // it would keep the old buffer alive
    }
  }
}

std::uint64_t GeometryHeap::bytes() const {
  std::uint64_t total = 0;
  for (const Slab& slab : slabs_) {
    total += slab.buffer.size;
  }
  for (const gpu::Buffer& buffer : replaced_) {
    total += buffer.size;
  }
  return total;
}

}  // namespace myriad::render
