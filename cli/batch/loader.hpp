#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <span>

#include "batch/plan.hpp"
#include "render/loaded_scene.hpp"

namespace myriad::cli {

/// Reads the models and panoramas of the jobs to come on other threads, as far ahead as the budget lets it.
class Loader {
 public:
  /// A file that is being read, or has been.
  template <class Value>
  struct Load {
    std::size_t key = 0;
    std::atomic<std::uint64_t> bytes = 0;  ///< A guess, until it is read.
    std::shared_future<Value> value{};     ///< Last, so that it is waited for before the rest goes.

    [[nodiscard]] bool wait_for(std::chrono::microseconds time) const {
      return value.wait_for(time) == std::future_status::ready;
    }
  };

  /// Neighbouring jobs that need the same.
  struct Run {
    std::size_t end = 0;
    std::shared_ptr<Load<std::unique_ptr<LoadedScene>>> model{};
    std::shared_ptr<Load<std::optional<Panorama>>> panorama{};
  };

  Loader(std::span<const Job* const> jobs, JobReader& reader, const Budget& budget);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  ~Loader() { stopping_ = true; }

  /// Frees what only earlier jobs needed, and starts loading for later ones. `index` must not decrease.
  [[nodiscard]] const Run& at(std::size_t index);

 private:
  [[nodiscard]] std::uint64_t bytes_ahead() const;
  [[nodiscard]] Run start_run();

  std::span<const Job* const> jobs_;
  JobReader& reader_;
  Budget budget_;
  std::size_t next_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<std::uint64_t> usual_model_bytes_;
  std::atomic<std::uint64_t> usual_panorama_bytes_;
  /// Newest first. They are kept for later models, which is why they are apart from the runs.
  std::deque<decltype(Run::panorama)> panoramas_;
  std::deque<Run> runs_;
};

}  // namespace myriad::cli
