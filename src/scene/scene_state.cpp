#include "scene/scene_state.hpp"

#include <utility>

#include "base/fail.hpp"
#include "scene/handles.hpp"
#include "scene/hierarchy.hpp"
#include "scene/motions.hpp"
#include "scene/rig_events.hpp"

namespace myriad::detail {
namespace {

/// Ids are taken in turn, so one comes back only after 2^32 scenes.
std::uint32_t enter_scene_table(SceneState* state) {
  static std::atomic<std::uint32_t> last_id = 0;
  for (std::uint32_t attempt = 0; attempt < 2 * scene_table_size; ++attempt) {
    const std::uint32_t id = ++last_id;
    SceneEntry& entry = scene_table[id % scene_table_size];
    if (std::uint32_t vacant = 0; id % scene_table_size != 0 && entry.id.compare_exchange_strong(vacant, id)) {
      entry.state = state;
      return id;
    }
  }
  fail(ErrorCode::limit, "at most {} scenes can exist at once", scene_table_size - 1);
}

void take_finished_levels(SceneState& scene) {
  FinishedLevels& finished = *scene.finished_levels;
  if (!finished.any) {
    return;
  }
  const std::scoped_lock lock{finished.mutex};
  finished.any = false;
  for (const std::uint32_t index : std::exchange(finished.meshes, {})) {
    MeshAsset* mesh = scene.meshes.find(index);
    if (LevelJob* job = mesh != nullptr ? mesh->awaited_levels.job() : nullptr; job != nullptr && job->done) {
      mesh->levels = std::move(job->result);
      mesh->awaited_levels = {};
      scene.pending.mesh_details.mark(index);
    }
  }
}

void drop_lost_readers(SceneState& scene) {
  std::erase_if(scene.readers, [](const std::weak_ptr<Changes>& reader) { return reader.expired(); });
}

}  // namespace

constinit std::array<SceneEntry, scene_table_size> scene_table{};

void fail_stale(const char* kind, const Handle& handle, std::uint32_t scene) {
  if (!handle) {
    fail(ErrorCode::stale_handle, "the {} handle is empty", kind);
  }
  const char* cause = "was removed";
  if (find_scene(Access::scene(handle)) == nullptr) {
    cause = "outlived its scene";
  } else if (scene != 0 && scene != Access::scene(handle)) {
    cause = "belongs to another scene";
  }
  fail(ErrorCode::stale_handle, "the {} at index {} {}", kind, Access::ref(handle).index, cause);
}

void fail_moved_from() { fail(ErrorCode::invalid_argument, "the Scene was moved from"); }

SceneState::SceneState(SceneOptions chosen) : options{std::move(chosen)} {
  if (options.metres_per_unit <= 0 || !std::isfinite(options.metres_per_unit)) {
    fail(ErrorCode::invalid_argument, "metres_per_unit is {}, but must be finite and above 0", options.metres_per_unit);
  }
  if (!options.jobs) {
    options.jobs = default_jobs();
  }
  reset_rigs(*this);
  motions = std::make_shared<Motions>();
  id = enter_scene_table(this);
}

SceneState::~SceneState() {
  SceneEntry& entry = scene_table[id % scene_table_size];
  entry.state = nullptr;
  entry.id = 0;
}

std::shared_ptr<Changes> SceneState::subscribe() {
  publish();  // what is pending belongs to the older readers
  auto changes = std::make_shared<Changes>();
  changes->positions.mark_first(nodes.size());
  changes->bases.mark_first(nodes.size());
  changes->states.mark_first(nodes.size());
  if (interpolation.enabled) {
    changes->earlier_positions.mark_first(nodes.size());
    changes->earlier_bases.mark_first(nodes.size());
  }
  changes->poses.mark_first(nodes.deformers.size());
  changes->deformers.mark_first(nodes.deformers.size());
  changes->mounts = nodes.riders;
  changes->carriers.mark_first(nodes.carriers.size());
  changes->worlds.mark_first(worlds.size());
  changes->appearances.mark_first(appearances.size());
  changes->meshes.mark_first(meshes.size());
  changes->materials.mark_first(materials.size());
  changes->textures.mark_first(textures.size());
  changes->level_groups.mark_first(level_groups.size());
  changes->shaders.mark_first(shaders.size());
  changes->lights = !lights.empty();
  drop_lost_readers(*this);
  readers.push_back(changes);
  return changes;
}

void SceneState::publish() {
  resolve(*this);
  run_plugins(&Plugin::settle);
  take_finished_levels(*this);
  pending.poses.merge(pending.deformers);
  pending.mounts.merge(nodes.remounted);
  nodes.remounted.clear();
  if (!pending.any()) {
    return;
  }
  if (interpolation.enabled) {
    interpolation.take_in(nodes, pending);
  }
  drop_lost_readers(*this);
  for (const std::weak_ptr<Changes>& reader : readers) {
    if (const std::shared_ptr<Changes> changes = reader.lock()) {
      changes->merge(pending);
    }
  }
  pending.clear();
}

Bounds SceneState::mesh_bounds(const AppearanceKey& key) const {
  Bounds bounds;
  for_each_mesh(key, [&](std::uint32_t mesh) { bounds.include(meshes[mesh].bounds); });
  const Bounds* posed = pose_bounds.find(key.pose_bounds);
  return posed != nullptr && !bounds.empty() ? *posed : bounds;
}

Bounds SceneState::local_bounds(const AppearanceKey& key) const {
  const Bounds bounds = mesh_bounds(key);
  const Customisation* custom = customisations.find(key.customisation);
  return custom != nullptr && !bounds.empty() ? custom->bounds.value_or(bounds) : bounds;
}

}  // namespace myriad::detail
