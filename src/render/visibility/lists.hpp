#pragma once

#include <myriad/view.hpp>

#include "render/visibility/item_sort.hpp"

namespace myriad::render {

/// Item in lists.wgsl: a visible part. A sorted array of these is the draws' instance buffer.
struct Item {
  std::uint32_t key = 0;   ///< From the top: batch, depth bucket, record.
  std::uint32_t slot = 0;  ///< In its page.
  std::uint32_t material_and_level = 0;
  bool operator==(const Item&) const = default;
};
static_assert(sizeof(Item) == 12);
inline constexpr std::uint32_t item_level_shift = 28;

/// Lists in lists.wgsl.
struct ListParameters {
  std::uint32_t object_chunks = 0;
  std::uint32_t piece_uses = 0;
  std::uint32_t first_piece_state = 0;
  std::uint32_t batch_ids = 0;
  std::uint32_t record_bits = 0;
  std::uint32_t batch_shift = 0;
  std::uint32_t depth_buckets = 0;
  std::uint32_t tiles = 0;
  bool operator==(const ListParameters&) const = default;
};

/// Words of the counters in lists.wgsl.
namespace counter {
inline constexpr std::uint32_t work = 4;
inline constexpr std::uint32_t draw_counts = 528;
}  // namespace counter

/// What cull.wgsl remembers of a part.
namespace state {
inline constexpr std::uint32_t level_mask = 0xf;
inline constexpr std::uint32_t outcome_shift = 28;
[[nodiscard]] constexpr Outcome outcome(std::uint32_t word) { return static_cast<Outcome>(word >> outcome_shift); }
[[nodiscard]] constexpr std::uint32_t make(Outcome outcome, std::uint32_t epoch, std::uint32_t level) {
  return (static_cast<std::uint32_t>(outcome) << outcome_shift) | epoch | level;
}
}  // namespace state

/// The output of culling one page, and its scratch space. Views take turns with it.
struct PageLists : SortLists {
  ListParameters parameters;
  gpu::Buffer draws;
  gpu::Buffer left_to_pieces;  ///< A word for each slot, in passes that keep no history.
  gpu::CachedBindGroup cull_objects;
  gpu::CachedBindGroup cull_pieces;
  gpu::CachedBindGroup emit;
};

/// What one view remembers of one page: a state for each slot, then for each piece.
struct PageHistory {
  gpu::Buffer states;
  std::uint32_t first_piece_state = 0;
  gpu::CachedBindGroup group;
  gpu::CachedBindGroup depth_group;
  gpu::CachedBindGroup draw_group;
  gpu::CachedBindGroup pull_group;
  gpu::Buffer previous_objects;  ///< As the view last drew them; only under TAA.
  std::uint64_t previous_version = 0;
};

}  // namespace myriad::render
