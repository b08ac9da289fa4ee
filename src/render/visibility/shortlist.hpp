#pragma once

#include <cstdint>

// A shortlist holds the slots that may be in a view, so that culling needs threads only for those. It has a part for
// each view and span of slots: a count, and then that many slots in rising order.
namespace myriad::render {

/// Shared with WGSL.
namespace shortlist {
inline constexpr std::uint32_t span_chunks = 32;
inline constexpr std::uint32_t span_words = 6145;  ///< With more slots than fit, it lists none and means all.
inline constexpr std::uint32_t fewest_chunks = 5;  ///< A page with fewer has no shortlist.
}  // namespace shortlist

}  // namespace myriad::render
