// Makes levels in a Web Worker, a batch of meshes at a time.
#include "scene/level_runner.hpp"

#include <algorithm>
#include <deque>

#include "geometry/browser/worker_message.hpp"
#include "scene/scene_state.hpp"

namespace myriad::detail {
namespace {

/// A batch is filled to about this many corners: enough that its trip costs little, and few enough to copy in a frame.
constexpr std::size_t batch_corners = 200'000;

using Jobs = std::deque<std::shared_ptr<LevelJob>>;

struct Queue {
  Jobs waiting;
  Jobs running;
};

Queue& queue() {
  static Queue jobs;
  return jobs;
}

void start_batch();

/// If the worker fails, or memory runs out, the meshes go on drawing at full detail.
void end_batch(const std::optional<Error>& error) {
  const Jobs jobs = std::exchange(queue().running, {});
  std::vector<MeshLevels> levels;
  try {
    levels = error ? std::vector<MeshLevels>{} : browser::ReceivedMessage{}.take<std::vector<MeshLevels>>();
  } catch (const std::bad_alloc&) {
    levels.clear();
  }
  levels.resize(jobs.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    finish_levels(*jobs[index], std::move(levels[index]));
  }
  start_batch();
}

void start_batch() {
  auto& [waiting, running] = queue();
  std::vector<std::shared_ptr<const MeshData>> meshes;
  for (std::size_t corners = 0; !waiting.empty() && corners < batch_corners; waiting.pop_front()) {
    if (const std::shared_ptr<LevelJob>& job = waiting.front(); job->claim()) {
      corners += std::max(job->data->indices.size(), job->data->positions.size());
      meshes.push_back(std::move(job->data));
      running.push_back(job);
    }
  }
  if (!running.empty()) {
    const auto wanted = [](double /*done*/) {
      return std::ranges::any_of(queue().running, [](const auto& job) { return !job->cancelled; });
    };
    browser::start_task({.name = "build_levels", .on_progress = wanted, .on_end = end_batch},
                        browser::WorkerMessage{meshes}.parts());
  }
}

}  // namespace

void start_levels(std::shared_ptr<LevelJob> job, const SceneOptions& /*options*/) {
  queue().waiting.push_back(std::move(job));
  if (queue().running.empty()) {
    start_batch();
  }
}

// A page cannot block. What would have waited draws at full detail.
void SceneState::await_levels(std::span<const std::uint32_t> /*mesh_indices*/) {}

}  // namespace myriad::detail
