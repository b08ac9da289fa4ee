#include "render/mirror/range_allocator.hpp"

#include <limits>

#include "base/fail.hpp"

namespace myriad::render {

std::optional<Range> RangeAllocator::allocate(std::uint32_t count, std::uint32_t limit) {
  if (count == 0) {
    return Range{};
  }
  if (const auto best = gaps_by_count_.lower_bound({count, 0}); best != gaps_by_count_.end()) {
    const Range gap{best->second, best->first};
    remove_gap(gap);
    add_gap({gap.first + count, gap.count - count});
    return Range{gap.first, count};
  }
  if (std::uint64_t{end_} + count > limit) {
    return std::nullopt;
  }
  end_ += count;
  return Range{end_ - count, count};
}

Range RangeAllocator::allocate(std::uint32_t count) {
  const std::optional<Range> range = allocate(count, std::numeric_limits<std::uint32_t>::max());
  if (!range) {
    fail(ErrorCode::limit, "a table on the GPU would pass 2^32 entries");
  }
  return *range;
}

void RangeAllocator::free(Range range) {
  if (range.count == 0) {
    return;
  }
  if (const auto after = gaps_by_first_.find(range.end()); after != gaps_by_first_.end()) {
    range.count += after->second;
    remove_gap({after->first, after->second});
  }
  if (auto before = gaps_by_first_.lower_bound(range.first); before != gaps_by_first_.begin()) {
    --before;
    if (const Range gap{before->first, before->second}; gap.end() == range.first) {
      remove_gap(gap);
      range = {gap.first, gap.count + range.count};
    }
  }
  if (range.end() == end_) {
    end_ = range.first;
  } else {
    add_gap(range);
  }
}

void RangeAllocator::add_gap(Range gap) {
  if (gap.count > 0) {
    gaps_by_first_.emplace(gap.first, gap.count);
    gaps_by_count_.emplace(gap.count, gap.first);
  }
}

void RangeAllocator::remove_gap(Range gap) {
  gaps_by_first_.erase(gap.first);
  gaps_by_count_.erase({gap.count, gap.first});
}

}  // namespace myriad::render
