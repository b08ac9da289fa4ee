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

  [[nodiscard]] const Value& operator[](std::uint32_t slot) const {
    return slot < values_.size() ? values_[slot] : default_;
  }
  /// Safe from many threads at once, below what was reserved.
  [[nodiscard]] Value& edit(std::uint32_t slot) {
    reserve(slot + 1);
    return values_[slot];
  }
  void set(std::uint32_t slot, Value value) {
    if (slot < values_.size() || !(value == default_)) {
      edit(slot) = std::move(value);
    }
  }
  void reset(std::uint32_t slot) {
    if (slot < values_.size()) {
      Value fresh = default_;
      std::swap(values_[slot], fresh);  // an assignment would let a string keep its memory
    }
  }
  void reserve(std::uint32_t count) {
    if (count > values_.size()) {
      values_.resize(count, default_);
    }
  }
  /// Slots from here on have the default.
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }

 private:
  std::vector<Value> values_;
  Value default_;
};

}  // namespace myriad::detail
