#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace myriad::detail {

/// A value for each slot that takes no memory until one differs from the default.
template <class Value>
class Column {
 public:
  explicit Column(Value initial = {}) : default_{std::move(initial)} {}

  [[nodiscard]] const Value& operator[](std::uint32_t slot) const { return slot < size_ ? values_[slot] : default_; }
  /// Safe from many threads at once, below what was reserved.
  [[nodiscard]] Value& edit(std::uint32_t slot) {
    reserve(slot + 1);
    return values_[slot];
  }
  void set(std::uint32_t slot, const Value& value) {
    if (slot < size_) {
      values_[slot] = value;
    } else if (!(value == default_)) [[unlikely]] {
      grow_to_set(slot, value);
    }
  }
  void reset(std::uint32_t slot) {
    if (slot < size_) {
      Value fresh = default_;
      std::swap(values_[slot], fresh);  // an assignment would let a string keep its memory
    }
  }
  void reserve(std::uint32_t count) {
    if (count > size_) {
      values_.resize(count, default_);
      size_ = count;
    }
  }
  /// Slots from here on have the default.
  [[nodiscard]] std::uint32_t size() const { return size_; }

 private:
  /// Out of line, so that `set` is small enough to inline. By value, as growing may move what a reference names.
  [[gnu::noinline]] void grow_to_set(std::uint32_t slot, Value value) { edit(slot) = std::move(value); }

  std::vector<Value> values_;
  std::uint32_t size_ = 0;  // of `values_`, which would take a division to find
  Value default_;
};

}  // namespace myriad::detail
