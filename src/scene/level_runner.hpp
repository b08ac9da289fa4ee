#pragma once

#include <myriad/scene.hpp>

#include "scene/level_jobs.hpp"

namespace myriad::detail {

/// Has the job run in the background: on the scene's runner, or in a browser, in a Web Worker.
void start_levels(std::shared_ptr<LevelJob> job, const SceneOptions& options);

/// For whoever claimed the job: hands its levels to the scene's next `publish`.
void finish_levels(LevelJob& job, MeshLevels levels);

}  // namespace myriad::detail
