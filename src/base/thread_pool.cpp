#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <myriad/jobs.hpp>
#include <taskflow/taskflow.hpp>
#include <thread>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace myriad {
namespace {

/// Indices that the caller and any workers take in turn. A worker that arrives late finds none left, so the caller
/// never waits for a busy pool.
class SharedLoop {
 public:
  SharedLoop(std::size_t count, const std::function<void(std::size_t)>& job) : count_{count}, job_{&job} {}

  void work() {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      (*job_)(index);
      if (++finished_ == count_) {
        finished_.notify_one();
      }
    }
  }

  [[nodiscard]] bool has_more() const { return next_ < count_; }

  void wait() const {
    for (std::size_t seen = finished_; seen < count_; seen = finished_) {
      finished_.wait(seen);
    }
  }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>* job_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> finished_ = 0;
};

std::size_t cores() {
  static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());
  return count;
}

enum class Work : std::uint8_t { frames, background };

/// Threads for all cores but one. The child of a fork has none of its parent's, so it abandons them and starts its own.
template <Work>
tf::Executor& pool() {
  static std::atomic<tf::Executor*> current = nullptr;
  [[maybe_unused]] static const int registered = [] {
#ifndef _WIN32
    pthread_atfork(nullptr, nullptr, [] { current = nullptr; });
#endif
    return std::atexit([] { delete current.load(); });
  }();
  if (current == nullptr) {
    auto started = std::make_unique<tf::Executor>(std::max<std::size_t>(1, cores() - 1));
    if (tf::Executor* none = nullptr; current.compare_exchange_strong(none, started.get())) {
      return *started.release();
    }
  }
  return *current;
}

class PoolJobs final : public JobRunner {
 public:
  void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
    const auto loop = std::make_shared<SharedLoop>(count, job);
    wake(loop, std::clamp<std::size_t>(count, 1, cores()) - 1);
    loop->work();
    loop->wait();
  }

  void run_in_background(std::function<void()> job) override {
    pool<Work::frames>();  // made first, so that it outlives the background jobs that call `run`
    pool<Work::background>().silent_async(std::move(job));
  }

 private:
  /// Waking a thread can cost more than its share of the loop, so the workers wake each other.
  static void wake(const std::shared_ptr<SharedLoop>& loop, std::size_t workers) {
    if (workers > 0 && loop->has_more()) {
      pool<Work::frames>().silent_async([loop, workers] {
        wake(loop, workers / 2);
        wake(loop, (workers - 1) / 2);
        loop->work();
      });
    }
  }
};

}  // namespace

std::shared_ptr<JobRunner> default_jobs() {
  static const auto jobs = std::make_shared<PoolJobs>();
  return jobs;
}

}  // namespace myriad
