#include "gpu/staging.hpp"

#include <algorithm>
#include <bit>

namespace myriad::gpu {
namespace {

constexpr std::uint64_t smallest_block = 64 << 10;
constexpr std::uint64_t largest_rounded_block = 16 << 20;
constexpr std::uint32_t frames_kept_idle = 64;
/// Longer than a block takes to come round.
constexpr std::uint32_t frames_kept_after_a_load = 6;
constexpr std::uint64_t bytes_freed_at_once = 1 << 20;

}  // namespace

Staging::Block Staging::take(std::uint64_t bytes) {
  const std::uint64_t size = bytes > largest_rounded_block ? bytes : std::bit_ceil(std::max(bytes, smallest_block));
  // A small frame must not keep a large block alive.
  const auto fitting = std::ranges::find_if(spare_, [&](const Spare& spare) {
    const std::uint64_t held = spare.block->buffer().size;
    return held >= size && held <= 2 * size && spare.block->mapped();
  });
  if (fitting == spare_.end()) {
    uploads_recur_ = uploads_recur_ || (size >= bytes_freed_at_once && frames_to_regret_ > 0);
    return context_.create_mapped(size, Access::write);
  }
  Block block = std::move(fitting->block);
  spare_.erase(fitting);
  return block;
}

void Staging::recycle(const std::vector<Block>& blocks) {
  for (const Block& block : blocks) {
    block->map();
    // In front, so that the same few go round and the rest grow idle.
    spare_.insert(spare_.begin(), {block});
  }
}

Staging::Block Staging::take_readback(std::uint64_t bytes) {
  const auto is_free = [](const Spare& spare) { return spare.block.use_count() == 1 && !spare.block->pending(); };
  const std::uint64_t size = (std::max<std::uint64_t>(bytes, 1) + 15) / 16 * 16;
  for (Spare& spare : readbacks_) {
    if (spare.block->buffer().size == size && is_free(spare)) {
      if (spare.block->mapped()) {
        spare.block->unmap();
      }
      spare.idle_frames = 0;
      return spare.block;
    }
  }
  if (size > smallest_block) {  // pictures of ever new sizes must not pile up
    std::erase_if(readbacks_, [&](const Spare& spare) {
      return is_free(spare) && spare.idle_frames > 1 && spare.block->buffer().size > smallest_block;
    });
  }
  return readbacks_.emplace_back(Spare{context_.create_mapped(size, Access::read)}).block;
}

// Freeing stalls the driver for about a millisecond for each 4 MB, on whichever thread it is done. So what a load left
// goes right after it, where a slow frame is no surprise. If that proves hasty, blocks wait longer and go bit by bit.
void Staging::trim() {
  frames_to_regret_ -= frames_to_regret_ > 0 ? 1 : 0;
  const auto is_left_by_a_load = [](const Spare& spare) {
    return spare.idle_frames > frames_kept_after_a_load && spare.block->buffer().size >= bytes_freed_at_once;
  };
  if (!uploads_recur_ && std::erase_if(spare_, is_left_by_a_load) > 0) {
    frames_to_regret_ = frames_kept_idle;
  }
  for (std::vector<Spare>* kept : {&spare_, &readbacks_}) {
    for (Spare& spare : *kept) {
      ++spare.idle_frames;
    }
    std::uint64_t freed = 0;
    std::erase_if(*kept, [&](const Spare& spare) {
      const bool goes = spare.idle_frames > frames_kept_idle && freed < bytes_freed_at_once;
      freed += goes ? spare.block->buffer().size : 0;
      return goes;
    });
  }
}

std::uint64_t Staging::bytes() const {
  std::uint64_t total = 0;
  for (const Spare& spare : spare_) {
    total += spare.block->buffer().size;
  }
  return total;
}

}  // namespace myriad::gpu
