#include "formats/work_meter.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "formats/progress.hpp"

namespace myriad::formats {

void WorkMeter::start(OnProgress on_progress, std::uint64_t total) {
  on_progress_ = std::move(on_progress);
  thread_ = std::this_thread::get_id();
  total_ = std::max<std::uint64_t>(total, 1);
  add(0);
}

void WorkMeter::add(std::uint64_t cost) {
  if (!on_progress_) {
    return;
  }
  constexpr std::uint64_t most_reports = 500;
  const std::uint64_t done = done_ += cost;
  if (!cancelled_ && std::this_thread::get_id() == thread_ && done >= next_report_) {
    next_report_ = done + (total_ / most_reports) + 1;
    cancelled_ = !on_progress_(std::min(static_cast<double>(done) / static_cast<double>(total_), 1.0));
  }
  if (cancelled_) {
    fail(ErrorCode::cancelled, "cancelled");
  }
}

void WorkMeter::finish() { report(on_progress_, 1); }

void WorkMeter::run(JobRunner& jobs, std::span<const std::uint64_t> costs,
                    const std::function<void(std::size_t)>& work) {
  std::vector<std::size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t first, std::size_t second) { return costs[first] > costs[second]; });
  parallel_for(jobs, order.size(), 1, [&](std::size_t place, std::size_t /*end*/) {
    add(0);
    work(order[place]);
    add(costs[order[place]]);
  });
}

}  // namespace myriad::formats
