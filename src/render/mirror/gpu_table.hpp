#pragma once

#include <algorithm>
#include <vector>

#include "gpu/commands.hpp"
#include "render/mirror/range_allocator.hpp"
#include "scene/dirty_set.hpp"

namespace myriad::render {

/// An array in a storage buffer, with a copy on the CPU. Only rows that changed are uploaded.
template <class Row>
class GpuTable {
 public:
  explicit GpuTable(std::string_view what) : what_{what} {}

  [[nodiscard]] const Row& operator[](std::uint32_t index) const { return rows_[index]; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }

  void set(std::uint32_t index, const Row& row) {
    while (size() <= index) {
      changed_.mark(size());
      rows_.emplace_back();
    }
    if (!(rows_[index] == row)) {
      rows_[index] = row;
      changed_.mark(index);
    }
  }

  // For a table whose rows have no index of their own.
  [[nodiscard]] Range allocate(std::uint32_t count) { return ranges_.allocate(count); }
  void free(Range& range) { ranges_.free(std::exchange(range, {})); }
  [[nodiscard]] std::uint32_t allocated_end() const { return ranges_.end(); }

  void upload(gpu::Commands& commands) {
    commands.grow(buffer_, rows_.size() * sizeof(Row), gpu::use::storage, what_, buffer_.size);
    constexpr std::uint32_t bridged_gap = 1024 / sizeof(Row);  // cheaper to upload than to skip with another copy
    Range run;
    const auto flush = [&] {
      commands.write(buffer_, run.first, std::span<const Row>{rows_}.subspan(run.first, run.count));
    };
    changed_.for_each([&](std::uint32_t index) {
      if (run.count == 0 || index > run.end() + bridged_gap) {
        flush();
        run.first = index;
      }
      run.count = index + 1 - run.first;
    });
    flush();
    changed_.clear();
  }

 private:
  std::string_view what_;
  std::vector<Row> rows_;
  detail::DirtySet changed_;
  RangeAllocator ranges_;
  gpu::Buffer buffer_;
};

/// The element at `index`, after growing the vector to hold it.
template <class Value>
Value& grown_to(std::vector<Value>& values, std::size_t index) {
  if (values.size() <= index) {
    values.resize(index + 1);
  }
  return values[index];
}

}  // namespace myriad::render
