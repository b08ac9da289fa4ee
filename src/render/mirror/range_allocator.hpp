#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace myriad::render {

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  [[nodiscard]] std::uint32_t end() const { return first + count; }
  bool operator==(const Range&) const = default;
};

/// Hands out ranges of indices, by best fit. Freed neighbours join.
class RangeAllocator {
 public:
  /// None if it would have to pass `limit`.
  [[nodiscard]] std::optional<Range> allocate(std::uint32_t count, std::uint32_t limit);
  [[nodiscard]] Range allocate(std::uint32_t count);
  void free(Range range);
  /// One past the highest index in use.
  [[nodiscard]] std::uint32_t end() const { return end_; }

 private:
  void add_gap(Range gap);
  void remove_gap(Range gap);

  std::map<std::uint32_t, std::uint32_t> gaps_by_first_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> gaps_by_count_;
  std::uint32_t end_ = 0;
};

}  // namespace myriad::render
