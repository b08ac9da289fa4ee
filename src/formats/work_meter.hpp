#pragma once

#include <atomic>
#include <myriad/files.hpp>
#include <thread>

namespace myriad::formats {

/// Adds up the work of a job that runs on many threads, and reports it on the thread that started the job.
class WorkMeter {
 public:
  /// Until this is called, nothing is reported. Costs are in any unit, and `total` may be a guess.
  void start(OnProgress on_progress, std::uint64_t total);

  /// Any thread may call it. Raises ErrorCode::cancelled on each, once the caller has asked to stop.
  void add(std::uint64_t cost);
  void finish();
  [[nodiscard]] const std::atomic<bool>& cancelled() const { return cancelled_; }

  /// Calls `work` on the index of each cost, in parallel, and adds the cost. The largest go first, which ends soonest.
  void run(JobRunner& jobs, std::span<const std::uint64_t> costs, const std::function<void(std::size_t)>& work);

 private:
  OnProgress on_progress_;
  std::thread::id thread_;
  std::uint64_t total_ = 1;
  std::uint64_t next_report_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace myriad::formats
