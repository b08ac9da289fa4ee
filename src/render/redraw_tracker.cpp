#include "render/redraw_tracker.hpp"

#include "render/renderer_resources.hpp"
#include "render/shader_clock.hpp"
#include "scene/motions.hpp"
#include "scene/rigs/rigs.hpp"

namespace myriad::render {
namespace {

ClockReadings clocks_followed(const detail::SceneState& scene, const SceneResources& resources) {
  const auto emits = [&](const auto& entry) {
    return !scene.nodes.has(entry.first, detail::flag::hidden_in_world) && !entry.second.finished(scene.time);
  };
  ClockReadings clocks = resources.mirror.clocks_for(scene, resources.mirror.appearances.batches());
  if (scene.rigs->animated.any() || std::ranges::any_of(scene.emitters, emits)) {
    clocks.time = scene.time;
  }
  return clocks;
}

}  // namespace

PictureInputs::PictureInputs(const detail::SceneState& scene, const SceneResources& resources, const Camera& camera,
                             const ViewSettings& view)
    : scene_serial{resources.serial},
      scene_version{resources.version},
      world_from_view{camera.world_from_view()},
      lens{camera.lens},
      settings{view},
      ambient{scene.ambient},
      environment{scene.environment},
      sky{scene.sky},
      fog{scene.fog},
      blend{scene.interpolation.moving.any() || scene.interpolation.turning.any() ? scene.interpolation.blend : 0} {
  const ClockReadings clocks = clocks_followed(scene, resources);
  const auto reads_time = [](const EffectPass& pass) { return reads_clock(pass.wgsl); };
  time = std::ranges::any_of(view.effects.passes, reads_time) ? std::optional{scene.time} : clocks.time;
  real_time = clocks.real_time;
}

Repeat RedrawTracker::note(PictureInputs inputs, const SceneResources& resources) {
  const bool same = drawn_ == inputs;
  drawn_ = std::move(inputs);
  const std::optional<std::uint64_t> textures_before = std::exchange(textures_drawn_, resources.textures_drawn);
  if (!same || (textures_before && textures_before != textures_drawn_)) {
    return Repeat::no;
  }
  return textures_before ? Repeat::exact : Repeat::likely;
}

bool RedrawTracker::needs_frame(const PictureInputs& inputs, const SceneResources& resources) const {
  // Level requests count frames.
  return drawn_ != inputs || resources.changes->any() ||
         (textures_drawn_ && textures_drawn_ != resources.textures_drawn) ||
         (inputs.settings.levels && resources.mirror.level_requests.any_waiting());
}

bool is_busy(const detail::SceneState& scene, const SceneResources* resources) {
  if (resources == nullptr) {
    return true;
  }
  const ClockReadings clocks = clocks_followed(scene, *resources);
  const bool clock_runs = !scene.paused && scene.time_scale > 0;
  if (clocks.real_time ||
      (clock_runs && (clocks.time || scene.rigs->watched.any() || !scene.motions->by_slot.empty()))) {
    return true;
  }
  for (std::uint32_t index = 0; index < scene.meshes.size(); ++index) {
    if (const detail::MeshAsset* mesh = scene.meshes.find(index);
        mesh != nullptr && mesh->awaited_levels.job() != nullptr) {
      return true;
    }
  }
  return false;
}

}  // namespace myriad::render
