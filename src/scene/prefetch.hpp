#pragma once

#include <cstddef>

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

}  // namespace myriad::detail
