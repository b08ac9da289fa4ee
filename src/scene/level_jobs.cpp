#include "scene/level_jobs.hpp"

#include "geometry/level_builder.hpp"
#include "scene/level_runner.hpp"
#include "scene/scene_state.hpp"

namespace myriad::detail {

void finish_levels(LevelJob& job, MeshLevels levels) {
  job.result = std::make_shared<MeshLevels>(std::move(levels));
  job.data.reset();
  {
    const std::scoped_lock lock{job.finished->mutex};
    job.finished->meshes.push_back(job.mesh);
    job.finished->any = true;
    job.done = true;
  }
  job.done.notify_all();
}

void SceneState::request_levels(std::uint32_t mesh) {
  MeshAsset* asset = meshes.find(mesh);
  if (asset == nullptr || asset->levels || asset->rewritten || asset->awaited_levels.job() != nullptr ||
      !geometry::worth_levels(*asset->data)) {
    return;
  }
  auto job = std::make_shared<LevelJob>();
  job->mesh = mesh;
  job->data = asset->data;
  job->finished = finished_levels;
  asset->awaited_levels = AwaitedLevels{job};
  start_levels(std::move(job), options);
}

}  // namespace myriad::detail
