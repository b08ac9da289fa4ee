#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace myriad::detail {

inline constexpr std::uint32_t none = 0xffffffff;

/// A handle without its scene.
struct Ref {
  std::uint32_t index = none;
  std::uint32_t generation = 0;
  explicit operator bool() const { return index != none; }
  bool operator==(const Ref&) const = default;
};

/// Values at stable indices, which are reused under a new generation.
template <class Value>
class Pool {
 public:
  Ref add(Value value) {
    if (free_.empty()) {
      entries_.emplace_back();
      free_.push_back(size() - 1);
    }
    const std::uint32_t index = free_.back();
    entries_[index].value.emplace(std::move(value));
    entries_[index].generation = ++last_generation_;
    free_.pop_back();
    return ref(index);
  }
  void remove(std::uint32_t index) {
    entries_[index].value.reset();
    free_.push_back(index);
  }
  /// Gives the memory back. Old references stay stale.
  void clear() {
    entries_ = std::vector<Entry>{};
    free_ = std::vector<std::uint32_t>{};
  }

  /// One past the highest index ever used.
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  [[nodiscard]] std::uint32_t count() const { return size() - static_cast<std::uint32_t>(free_.size()); }
  /// Values that are added from now on have higher generations.
  [[nodiscard]] std::uint32_t last_generation() const { return last_generation_; }
  [[nodiscard]] Ref ref(std::uint32_t index) const { return {index, entries_[index].generation}; }

  /// Null if nothing lives there.
  [[nodiscard]] const Value* find(std::uint32_t index) const {
    if (index >= size()) {
      return nullptr;
    }
    const std::optional<Value>& value = entries_[index].value;
    return value ? &*value : nullptr;
  }
  [[nodiscard]] const Value* find(Ref ref) const {
    return ref.index < size() && entries_[ref.index].generation == ref.generation ? find(ref.index) : nullptr;
  }
  template <class Key>
  [[nodiscard]] Value* find(Key key) {
    return const_cast<Value*>(std::as_const(*this).find(key));
  }

  /// Calls `visit` with the index of each value.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t index = 0; index < size(); ++index) {
      if (entries_[index].value) {
        visit(index);
      }
    }
  }
  /// Of a value that is known to live.
  [[nodiscard]] Value& operator[](std::uint32_t index) { return *entries_[index].value; }
  [[nodiscard]] const Value& operator[](std::uint32_t index) const { return *entries_[index].value; }

 private:
  struct Entry {
    std::optional<Value> value;
    std::uint32_t generation = 0;
  };
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> free_;
  std::uint32_t last_generation_ = 0;
};

}  // namespace myriad::detail
