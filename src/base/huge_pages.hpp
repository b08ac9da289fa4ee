#pragma once

#include <cstddef>
#include <iterator>
#include <vector>

namespace myriad {

/// A hint that this memory is large and all used. It does nothing where the system has no such hint.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// As `values.reserve`. Filling a large array otherwise spends most of its time on page faults, and scattered edits on
/// address translation.
template <class Value>
void reserve_in_huge_pages(std::vector<Value>& values, std::size_t capacity) {
  std::vector<Value> larger;
  larger.reserve(capacity);
  prefer_huge_pages(larger.data(), capacity * sizeof(Value));
  larger.assign(std::move_iterator{values.begin()}, std::move_iterator{values.end()});
  values.swap(larger);
}

}  // namespace myriad
