#pragma once

#include <cstddef>
#include <vector>

namespace myriad {

/// A hint that this memory is read at random. It does nothing where the system has no such hint.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// As `values.reserve`. Scattered edits of a large array otherwise spend most of their time on address translation.
template <class Value>
void reserve_in_huge_pages(std::vector<Value>& values, std::size_t capacity) {
  std::vector<Value> larger;
  larger.reserve(capacity);
  prefer_huge_pages(larger.data(), capacity * sizeof(Value));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

}  // namespace myriad
