// What of a mirror says whether its scene's picture has changed, or will by itself.
#include "render/mirror/scene_mirror.hpp"
#include "scene/motions.hpp"
#include "scene/rigs/rigs.hpp"

namespace myriad::render {

ClockReadings SceneMirror::clocks_for(const Batches& batches) const {
  const auto reads_time = [&](const auto& batch) {
    return batch.first.pipeline.has(feature::of_users) && materials.reads_time(batch.first.pipeline.shader);
  };
  const detail::SpriteTally sprites = batches.has(feature::sprite) ? scene_.sprite_tally : detail::SpriteTally{};
  ClockReadings readings;
  if (sprites.looping_clips > 0 || scene_.time < sprites.clips_end ||
      (batches.has(feature::of_users) && std::ranges::any_of(batches.all(), reads_time))) {
    readings.time = scene_.time;
  }
  if (sprites.moving_sheets > 0) {
    readings.real_time = scene_.real_time;
  }
  return readings;
}

SceneMoment SceneMirror::moment() const {
  const detail::EarlierPoses& earlier = scene_.interpolation;
  SceneMoment now{serial, version_, globals_of(scene_.id),
                  earlier.moving.any() || earlier.turning.any() ? earlier.blend : 0, clocks_for(appearances.batches())};
  const auto follows_clock = [&](const auto& entry) {
    return entry.second->follows_clock != nullptr && entry.second->follows_clock(scene_);
  };
  if (scene_.rigs->animated.any() || std::ranges::any_of(scene_.plugins, follows_clock)) {
    now.clocks.time = scene_.time;
  }
  return now;
}

bool SceneMirror::is_behind() const {
  scene_.publish();
  return changes_->any() || any_waiting();
}

bool SceneMirror::is_busy() const {
  const ClockReadings clocks = moment().clocks;
  const bool clock_runs = !scene_.paused && scene_.time_scale > 0;
  if (any_waiting() || clocks.real_time ||
      (clock_runs && (clocks.time || scene_.rigs->watched.any() || !scene_.motions->by_slot.empty()))) {
    return true;
  }
  for (std::uint32_t index = 0; index < scene_.meshes.size(); ++index) {
    if (const detail::MeshAsset* mesh = scene_.meshes.find(index);
        mesh != nullptr && mesh->awaited_levels.job() != nullptr) {
      return true;
    }
  }
  return false;
}

}  // namespace myriad::render
