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
  prefetch(nodes.cores[slot]);
  prefetch(nodes.appearances[slot]);
}

}  // namespace myriad::detail
