#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <myriad/mesh_data.hpp>
#include <vector>

namespace myriad::detail {

/// The meshes whose jobs have ended. The jobs share it, so they may outlive their scene.
struct FinishedLevels {
  std::mutex mutex;
  std::vector<std::uint32_t> meshes;
  std::atomic<bool> any = false;
};

/// The making of one mesh's levels. Whoever claims it first runs it.
struct LevelJob {
  std::uint32_t mesh = 0;
  std::shared_ptr<const MeshData> data;  ///< Whoever claims the job releases it.
  std::shared_ptr<FinishedLevels> finished;
  std::shared_ptr<const MeshLevels> result;  ///< To be read once `done`.
  std::atomic<bool> claimed = false;
  std::atomic<bool> cancelled = false;
  std::atomic<bool> done = false;

  [[nodiscard]] bool claim() { return !claimed.exchange(true); }
};

/// A mesh's reference to its job. Dropping it cancels the job, and never waits.
class AwaitedLevels {
 public:
  AwaitedLevels() = default;
  explicit AwaitedLevels(std::shared_ptr<LevelJob> job) : job_{std::move(job)} {}
  AwaitedLevels(AwaitedLevels&& other) noexcept = default;
  AwaitedLevels& operator=(AwaitedLevels&& other) noexcept {
    cancel();
    job_ = std::move(other.job_);
    return *this;
  }
  ~AwaitedLevels() { cancel(); }

  /// Null if there is none.
  [[nodiscard]] LevelJob* job() const { return job_.get(); }

 private:
  void cancel() {
    if (job_) {
      job_->cancelled = true;
      if (job_->claim()) {
        job_->data.reset();
      }
    }
  }

  std::shared_ptr<LevelJob> job_;
};

}  // namespace myriad::detail
