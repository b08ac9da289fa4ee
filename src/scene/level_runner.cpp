#include "scene/level_runner.hpp"

#include <chrono>
#include <cstdlib>
#include <myriad/interrupt.hpp>
#include <thread>
#include <unordered_set>

#include "base/parallel.hpp"
#include "geometry/level_builder.hpp"
#include "scene/scene_state.hpp"

namespace myriad::detail {
namespace {

/// The jobs on background threads. A process that exits with a scene alive cancels them, or it would wait for them all.
class RunningJobs {
 public:
  /// Never destroyed: jobs run until their pool is.
  static RunningJobs& all() {
    static auto* const jobs = new RunningJobs;
    return *jobs;
  }
  /// To be called once the pool exists, so that this comes before the pool's end.
  static void cancel_at_exit() {
    [[maybe_unused]] static const int registered = std::atexit([] { all().cancel(); });
  }

  /// False once the process is exiting.
  [[nodiscard]] bool enter(LevelJob& job) {
    const std::scoped_lock lock{mutex_};
    return !exiting_ && jobs_.insert(&job).second;
  }
  void leave(LevelJob& job) {
    const std::scoped_lock lock{mutex_};
    jobs_.erase(&job);
  }

 private:
  void cancel() {
    const std::scoped_lock lock{mutex_};
    exiting_ = true;
    for (LevelJob* job : jobs_) {
      job->cancelled = true;
    }
  }

  std::mutex mutex_;
  std::unordered_set<LevelJob*> jobs_;
  bool exiting_ = false;
};

void run_unless_claimed(LevelJob& job, JobRunner& jobs) {
  if (!job.claim()) {
    return;
  }
  MeshLevels levels;
  try {
    levels = geometry::build_levels(*job.data, jobs, job.cancelled);
  } catch (const std::exception&) {
    levels = {};  // out of memory: the mesh goes on drawing at full detail
  }
  finish_levels(job, std::move(levels));
}

}  // namespace

void start_levels(std::shared_ptr<LevelJob> job, const SceneOptions& options) {
  // A job must not hold a user's runner: as its last owner, it would destroy the pool from one of the pool's threads.
  auto inner_jobs = options.jobs == default_jobs() ? options.jobs : serial_jobs();
  options.jobs->run_in_background([job = std::move(job), inner_jobs = std::move(inner_jobs)] {
    if (RunningJobs::all().enter(*job)) {
      run_unless_claimed(*job, *inner_jobs);
      RunningJobs::all().leave(*job);
    }
  });
  RunningJobs::cancel_at_exit();
}

void SceneState::await_levels(std::span<const std::uint32_t> mesh_indices) {
  // A job cannot stop halfway, so a caller who may be interrupted leaves long ones to the background threads.
  constexpr std::size_t most_vertices_of_a_short_job = 20'000;
  const bool may_stop = InterruptScope::active();
  std::vector<LevelJob*> awaited;
  std::vector<LevelJob*> helped;
  for (const std::uint32_t mesh : mesh_indices) {
    if (const MeshAsset* asset = meshes.find(mesh); asset != nullptr && asset->awaited_levels.job() != nullptr) {
      awaited.push_back(asset->awaited_levels.job());
      if (!may_stop || (asset->data && asset->data->positions.size() <= most_vertices_of_a_short_job)) {
        helped.push_back(awaited.back());
      }
    }
  }
  std::atomic<bool> stopped = false;
  parallel_for(*options.jobs, helped.size(), 1, [&](std::size_t index, std::size_t) {
    if (!stopped) {
      try {
        InterruptScope::check();
      } catch (...) {
        stopped = true;
        throw;
      }
      run_unless_claimed(*helped[index], *options.jobs);
    }
  });
  for (const LevelJob* job : awaited) {
    while (may_stop && !job->done) {
      InterruptScope::check();
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    job->done.wait(false);
  }
}

}  // namespace myriad::detail
