#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {
namespace {

/// With no count from the GPU, every record that a batch has room for costs time, so there are fewer.
std::uint32_t depth_buckets(const gpu::Capabilities& device) { return device.draw_count ? 64 : 8; }

}  // namespace

SceneMirror::SceneMirror(PipelineCache& cache)
    : geometry{cache.context().capabilities(), deforms},
      materials{cache},
      appearances{geometry, materials, depth_buckets(cache.context().capabilities())},
      poses{deforms},
      objects{cache, appearances, poses},
      surroundings{cache} {}

ClockReadings SceneMirror::clocks_for(const detail::SceneState& scene, const Batches& batches) const {
  const auto reads_time = [&](const auto& batch) {
    return batch.first.pipeline.has(feature::of_users) && materials.reads_time(batch.first.pipeline.shader);
  };
  const detail::SpriteTally sprites =
      (batches.features() & feature::sprite) != 0 ? scene.sprite_tally : detail::SpriteTally{};
  ClockReadings readings;
  if (sprites.looping_clips > 0 || scene.time < sprites.clips_end ||
      ((batches.features() & feature::of_users) != 0 && std::ranges::any_of(batches.all(), reads_time))) {
    readings.time = scene.time;
  }
  if (sprites.moving_sheets > 0) {
    readings.real_time = scene.real_time;
  }
  return readings;
}

void SceneMirror::sync(const detail::SceneState& scene, detail::Changes& changes, gpu::Commands& commands) {
  if (std::exchange(epochs, epochs_of(scene)) != epochs_of(scene) && scene.nodes.sprites.size() > 0) {
    for (std::uint32_t slot = 0; slot < scene.nodes.size(); ++slot) {
      if (scene.sprites.find(scene.nodes.sprites[scene.nodes.owner(slot)]) != nullptr) {
        changes.states.mark(slot);
      }
    }
  }
  const AppearanceTable::Effects effects = appearances.sync(scene, changes, commands);
  poses.sync(scene, changes, commands);
  objects.sync(scene, changes, effects.bounds_changed, commands);
  special.sync(scene, changes, appearances, effects.paths_changed, objects.page_slots(), commands);
  lights.sync(scene, changes, commands);
  surroundings.sync(scene, lights.sun().toward_light, commands);
  const ClockReadings now = clocks_for(scene, appearances.depth_batches());
  const bool shaders_moved = std::exchange(caster_clocks, now) != now;
  casters.sync(scene, changes, appearances, effects);
  if (effects.casters_changed || shaders_moved) {
    casters.note_change_everywhere();
  }
  level_requests.note(scene, changes);
  if (changes.appearances.any() || changes.meshes.any() || changes.mesh_details.any() || changes.materials.any() ||
      changes.textures.any() || changes.level_groups.any() || changes.shaders.any()) {
    ++appearance_version;
  }
}

}  // namespace myriad::render
