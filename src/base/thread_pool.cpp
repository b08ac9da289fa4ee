#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <myriad/jobs.hpp>
#include <taskflow/taskflow.hpp>
#include <thread>

namespace myriad {
namespace {

/// Waking a thread can cost more than its share of a loop, and a frame's loops come in quick succession.
const std::chrono::microseconds lingering{getenv("LINGER") ? atoi(getenv("LINGER")) : 200};

/// Spins for a moment. Returns whether the condition came true.
template <class Condition>
bool linger(const Condition& holds) {
  const auto end = std::chrono::steady_clock::now() + lingering;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) {
      return false;
    }
  }
  return true;
}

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

  [[nodiscard]] std::size_t left() const { return count_ - std::min<std::size_t>(next_, count_); }

  void wait() const {
    linger([this] { return finished_ == count_; });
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

class PoolJobs final : public JobRunner {
 public:
  void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
    const auto loop = std::make_shared<SharedLoop>(count, job);
    {
      const std::scoped_lock lock{mutex_};
      newest_ = loop;
    }
    ++loops_;
    const std::size_t wanted = std::clamp<std::size_t>(count, 1, cores()) - 1;
    wake(loop, wanted - std::min<std::size_t>(wanted, idle_));
    loop->work();
    loop->wait();
  }

  void run_in_background(std::function<void()> job) override {
    frame_pool();  // made first, so that it outlives the background jobs that call `run`
    static tf::Executor pool{spare_cores()};
    pool.silent_async(std::move(job));
  }

 private:
  /// Each worker wakes half of the rest, so that the caller can start.
  void wake(const std::shared_ptr<SharedLoop>& loop, std::size_t workers) {
    if (workers > 0 && loop->left() > 0) {
      frame_pool().silent_async([this, loop, workers] {
        wake(loop, workers / 2);
        wake(loop, (workers - 1) / 2);
        serve(loop);
      });
    }
  }

  void serve(std::shared_ptr<SharedLoop> loop) {
    for (std::size_t seen = loops_;;) {
      loop->work();
      ++idle_;
      const bool has_more = linger([&] { return loops_ != seen; });
      --idle_;
      if (!has_more) {
        return;
      }
      seen = loops_;
      const std::scoped_lock lock{mutex_};
      loop = newest_;
    }
  }

  static std::size_t cores() {
    static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());
    return count;
  }
  static std::size_t spare_cores() { return std::max<std::size_t>(1, cores() - 1); }
  static tf::Executor& frame_pool() {
    static tf::Executor pool{spare_cores()};
    return pool;
  }

  std::mutex mutex_;
  std::shared_ptr<SharedLoop> newest_;
  std::atomic<std::size_t> loops_ = 0;
  std::atomic<std::size_t> idle_ = 0;  ///< Workers that linger.
};

}  // namespace

std::shared_ptr<JobRunner> default_jobs() {
  static const auto jobs = std::make_shared<PoolJobs>();
  return jobs;
}

}  // namespace myriad
