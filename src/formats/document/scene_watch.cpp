#include "formats/document/scene_watch.hpp"

#include "base/fail.hpp"
#include "formats/document/source_map.hpp"

namespace myriad::formats::document {

SceneWatch::SceneWatch(const Scene& scene, Job job)
    : scene_id_{detail::Access::state(scene).id}, job_{job}, edits_{edits_of(detail::Access::state(scene))} {
  std::ignore = source_map_of(scene);
  provenance_ = detail::Access::state(scene).provenance;
}

// An addition raises a generation and a count, and a removal lowers the count, so both raise this sum.
std::uint64_t SceneWatch::edits_of(const detail::SceneState& scene) {
  const auto sum = [](const auto&... pools) {
    return (((2 * std::uint64_t{pools.last_generation()}) - pools.count()) + ...);
  };
  return (2 * std::uint64_t{scene.nodes.last_generation}) - scene.nodes.node_count +
         sum(scene.meshes, scene.materials, scene.textures, scene.level_groups, scene.shaders, scene.models,
             scene.worlds);
}

bool SceneWatch::intact() const {
  const detail::SceneState* scene = detail::find_scene(scene_id_);
  return scene != nullptr && scene->provenance == provenance_ && (job_ == Job::load || edits_of(*scene) == edits_);
}

void SceneWatch::check() const {
  if (!intact()) {
    fail(ErrorCode::invalid_argument, "{}",
         job_ == Job::load ? "a callback cleared or replaced the scene while a file was being added to it"
                           : "a callback added to, removed from or replaced the scene while it was being saved");
  }
}

}  // namespace myriad::formats::document
