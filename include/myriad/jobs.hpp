#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace myriad {

/// Where Myriad's parallel work runs. Derive from it to use your own threads. Any thread may call it, jobs included.
class JobRunner {
 public:
  virtual ~JobRunner() = default;
  /// Calls `job` once for each index below `count`, on any threads, and returns when all are done. Jobs do not throw.
  virtual void run(std::size_t count, const std::function<void(std::size_t)>& job) = 0;
  /// Starts a job that may take seconds, and that no frame waits for. The job does not throw.
  virtual void run_in_background(std::function<void()> job) = 0;
};

/// The process-wide runner on all cores. Its threads start on first use, and again in the child of a fork.
[[nodiscard]] std::shared_ptr<JobRunner> default_jobs();
/// Runs everything at once, on the calling thread.
[[nodiscard]] std::shared_ptr<JobRunner> serial_jobs();

}  // namespace myriad
