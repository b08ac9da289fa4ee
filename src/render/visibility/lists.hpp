#pragma once

#include <myriad/view.hpp>

#include "render/mirror/batches.hpp"
#include "render/visibility/item_sort.hpp"

namespace myriad::render {

/// A visible part. A sorted array of these is the draws' instance buffer. Shared with WGSL.
struct Item {
  std::uint32_t key = 0;   ///< From the top: view * batch_ids + batch, depth bucket, record.
  std::uint32_t slot = 0;  ///< In its page.
  std::uint32_t material_and_level = 0;
  bool operator==(const Item&) const = default;
};

/// Shared with WGSL.
namespace item {
inline constexpr std::uint32_t level_shift = 28;
/// In an atlas, an item's view has its low bits above the slot, and the rest in place of the level.
inline constexpr std::uint32_t view_shift = 23;
inline constexpr std::uint32_t most_views = 0x2000;
}  // namespace item

/// Shared with WGSL.
struct ListParameters {
  std::uint32_t object_chunks = 0;
  std::uint32_t piece_uses = 0;
  std::uint32_t first_piece_state = 0;
  std::uint32_t batch_ids = 0;
  std::uint32_t record_bits = 0;
  std::uint32_t batch_shift = 0;
  std::uint32_t depth_buckets = 0;
  std::uint32_t tiles = 0;
  std::uint32_t views = 1;
  std::uint32_t only_batch = 0;  ///< Of blended parts.
  // For each view.
  std::uint32_t chunks = 0;
  std::uint32_t draw_room = 0;
  bool operator==(const ListParameters&) const = default;
};

/// Words of a list's counters. The first four are also a draw of one box for each item. Shared with WGSL.
namespace counter {
inline constexpr std::uint32_t box_vertices = 0;
inline constexpr std::uint32_t total = 1;
inline constexpr std::uint32_t work = 4;
inline constexpr std::uint32_t group_counts = 16;  ///< The items in each 256 chunks.
inline constexpr std::uint32_t tile_runs = 272;
inline constexpr std::uint32_t draw_counts =
    528;  ///< For each view and batch. Counters are cleared up to the end of these.
}  // namespace counter

/// What culling remembers of a part: an outcome, the object's epoch, three flags and a level. Shared with WGSL.
namespace state {
inline constexpr std::uint32_t level_mask = 0xf;
inline constexpr std::uint32_t has_level = 0x10;
inline constexpr std::uint32_t was_visible = 0x20;
inline constexpr std::uint32_t left_to_pieces = 0x40;
inline constexpr std::uint32_t outcome_shift = 28;
inline constexpr std::uint32_t outcome_mask = 0xf0000000;
inline constexpr std::uint32_t unresolved = 0x10000000;
inline constexpr std::uint32_t outside = 0x20000000;
inline constexpr std::uint32_t too_small = 0x30000000;
inline constexpr std::uint32_t occluded = 0x40000000;
inline constexpr std::uint32_t drawn = 0x50000000;
[[nodiscard]] constexpr Outcome outcome(std::uint32_t word) { return static_cast<Outcome>(word >> outcome_shift); }
static_assert(outcome(unresolved) == Outcome::unresolved && outcome(outside) == Outcome::frustum_culled &&
              outcome(too_small) == Outcome::too_small && outcome(occluded) == Outcome::occluded &&
              outcome(drawn) == Outcome::drawn);
}  // namespace state

/// The output of culling one page, and its scratch space. Frames take turns with it.
struct PageLists : SortLists {
  const Batches* batches = nullptr;
  ListParameters parameters;
  gpu::Buffer draws;
  gpu::Buffer left_to_pieces;  ///< A word for each view and slot, in passes that keep no history.
  gpu::Buffer shortlist;
  gpu::CachedBindGroup list_slots;
  gpu::CachedBindGroup cull_objects;
  gpu::CachedBindGroup cull_pieces;
  gpu::CachedBindGroup name_records;
  gpu::CachedBindGroup emit;
};

/// Sets where the parts of a key lie, given the batches and views. Returns the bytes to sort by: with no `draws`, those
/// of the record need not be.
Range lay_out_keys(ListParameters& parameters, std::uint32_t records, std::uint32_t depth_buckets, bool draws);
/// Sizes the items and the scratch space for the lists' parameters.
void fit_items(PageLists& lists, gpu::Commands& commands);

/// What one view remembers of one page: a state for each slot, then for each piece.
struct PageHistory {
  gpu::Buffer states;
  std::uint32_t first_piece_state = 0;
  gpu::CachedBindGroup group;
  gpu::CachedBindGroup depth_group;
  gpu::CachedBindGroup draw_group;
  gpu::Buffer previous_objects;  ///< As in previous_frame.wgsl; only under TAA, and for flow.
  std::uint64_t previous_object_bytes = 0;
  std::uint64_t previous_version = 0;
  std::uint64_t previous_pose_version = 0;
};

struct ViewHistory {
  static constexpr Lifetime lifetime = Lifetime::view;

  std::vector<PageHistory> pages;

  void count(MemoryUse& use) const {
    for (const PageHistory& page : pages) {
      use.visibility += page.states.size + page.previous_objects.size;
    }
  }
};

/// The same for blended parts, where the GPU sorts them.
struct BlendedHistory : ViewHistory {};

}  // namespace myriad::render
