#pragma once

#include <cstdint>

// How the compute rasteriser lays out its buffers. docs/architecture.md says how it works.
namespace myriad::render {

/// Shared with WGSL.
namespace raster {
inline constexpr std::uint32_t block = 256;  ///< The table of blocks names the item of every so-many-th primitive.
inline constexpr std::uint32_t group = 128;  ///< Threads in a workgroup.
inline constexpr std::uint32_t tile = 32;    ///< In pixels a side.
inline constexpr std::uint32_t team = 16;    ///< The threads that share a tile.
/// Primitive n is marked in word n % columns of plane n / plane, so that neighbours fall to neighbouring threads.
inline constexpr std::uint32_t columns = 0x40000;
inline constexpr std::uint32_t plane = 0x800000;
inline constexpr std::uint32_t run = 8;  ///< A thread finds the depths of this many, `columns` apart.
inline constexpr std::uint32_t dispatch_width = 32768;
// The words of a range's three indirect dispatches.
inline constexpr std::uint32_t depth_arguments = 0;
inline constexpr std::uint32_t winner_arguments = 3;
inline constexpr std::uint32_t tile_arguments = 6;
inline constexpr std::uint32_t argument_words = 9;
}  // namespace raster

/// What a row holds of its batch, above the object's slot. Shared with WGSL.
namespace route {
inline constexpr std::uint32_t slot_mask = 0x7fffff;
inline constexpr std::uint32_t culls_clockwise = 0x800000;
inline constexpr std::uint32_t culls_anticlockwise = 0x1000000;
inline constexpr std::uint32_t mirrored = 0x2000000;
inline constexpr std::uint32_t points = 0x4000000;
inline constexpr std::uint32_t vertex_words_shift = 27;
}  // namespace route

/// Words of the table of primitives. Shared with WGSL.
namespace table_word {
inline constexpr std::uint32_t rows = 0;  ///< How many there are so far.
inline constexpr std::uint32_t tile_sums = 4;
inline constexpr std::uint32_t totals = 260;  ///< Rows and primitives, up to the end of each segment.
}  // namespace table_word

/// Words of the scratch buffer. Shared with WGSL.
namespace scratch_word {
inline constexpr std::uint32_t queued = 0;
inline constexpr std::uint32_t queued_before = 1;  ///< When the last dispatch of tiles ran.
inline constexpr std::uint32_t overflowed = 2;
inline constexpr std::uint32_t primitives_by_4096 = 3;
inline constexpr std::uint32_t outgrown = 4;      ///< The size of the last queue that overflowed. Never cleared.
inline constexpr std::uint32_t queue_ranges = 8;  ///< Where each range's tiles begin and end in the queue.
}  // namespace scratch_word

/// Blended parts keep a list of fragments for each pixel, in place of samples. Shared with WGSL.
namespace fragment_word {
inline constexpr std::uint32_t overflowed = 0;
inline constexpr std::uint32_t counters =
    8;  ///< For each stripe. They are `spacing` apart, so that none waits for another.
inline constexpr std::uint32_t spacing = 8;
inline constexpr std::uint32_t stripes = 1024;  ///< Each has a share of the room, and of the pixels.
inline constexpr std::uint32_t heads = 8200;    ///< For each pixel, the word of its latest fragment, or 0.
static_assert(heads == counters + (stripes * spacing));
}  // namespace fragment_word

/// A segment is one page's items in one phase. In each, every view has a range of primitives for each interval of
/// batches. Places are in words. Shared with WGSL.
struct RasterLayout {
  std::uint32_t intervals = 0;
  std::uint32_t ranges_in_a_segment = 0;
  std::uint32_t ranges_in_a_phase = 0;
  std::uint32_t tiles = 0;  ///< In the picture.
  // In the buffer that starts with this.
  std::uint32_t first_route = 0;
  std::uint32_t first_interval = 0;
  // In the table.
  std::uint32_t first_range = 0;
  std::uint32_t first_block = 0;
  std::uint32_t blocks = 0;
  std::uint32_t first_number = 0;
  std::uint32_t first_row = 0;
  std::uint32_t first_view = 0;  ///< Of each row; 0 unless it draws an atlas.
  // In the scratch buffer.
  std::uint32_t first_queued = 0;
  std::uint32_t queue_size = 0;
  std::uint32_t first_mark = 0;
  std::uint32_t planes = 0;
  // In the samples, which begin with their depths.
  std::uint32_t first_winner = 0;
  std::uint32_t sample_words = 0;  ///< Those that are cleared. Fragments follow them.
  std::uint32_t stripe_room = 0;
};

}  // namespace myriad::render
