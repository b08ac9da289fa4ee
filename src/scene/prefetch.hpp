#pragma once

#include <cstddef>

#include "scene/node_table.hpp"

namespace myriad::detail {

/// Starts loading a value into the cache, so that several misses overlap.
template <class Value>
void prefetch([[maybe_unused]] const Value& value) {
#ifdef __GNUC__
  for (std::size_t offset = 0; offset < sizeof(Value); offset += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(&value) + offset);
  }
#endif
}

/// The columns that every slot has.
inline void prefetch_slot(const NodeTable& nodes, std::uint32_t slot) {
  prefetch(nodes.positions[slot].x);
  prefetch(nodes.positions[slot].z);  // it may lie across two lines
  prefetch(nodes.generations[slot]);
  prefetch(nodes.appearances[slot]);
  prefetch(nodes.flags[slot]);
}

}  // namespace myriad::detail
