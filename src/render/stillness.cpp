#include "render/stillness.hpp"

#include "render/workshop.hpp"
#include "scene/motions.hpp"
#include "scene/rigs/rigs.hpp"

namespace myriad::render {
namespace {

bool draws_any(const SceneResources& resources, std::uint32_t features) {
  return (resources.mirror.appearances.batches().features() & features) != 0;
}

bool follows_clock(const detail::SceneState& scene, const SceneResources& resources) {
  return scene.rigs->animated.any() || !scene.emitters.empty() ||
         draws_any(resources, feature::of_users | feature::sprite);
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
      has_emitters{!scene.emitters.empty()},
      blend{scene.interpolation.moving.any() || scene.interpolation.turning.any() ? scene.interpolation.blend : 0},
      time{follows_clock(scene, resources) || !view.effects.passes.empty() ? scene.time : 0},
      real_time{draws_any(resources, feature::sprite) ? scene.real_time : 0} {}

void Stillness::note(PictureInputs inputs) {
  frames_drawn_ = drawn_ == inputs ? frames_drawn_ + 1 : 1;
  drawn_ = std::move(inputs);
}

bool Stillness::needs_frame(const PictureInputs& inputs, const SceneResources& resources) const {
  // Emitters record no edits. Level requests count frames.
  return drawn_ != inputs || resources.changes->any() || inputs.has_emitters ||
         frames_drawn_ < needs_of(inputs.settings.effects).capture_frames ||
         (inputs.settings.levels && resources.mirror.level_requests.any_waiting());
}

bool is_busy(const detail::SceneState& scene, const SceneResources* resources) {
  const bool clock_runs = !scene.paused && scene.time_scale > 0;
  if (resources == nullptr || draws_any(*resources, feature::sprite) ||
      (clock_runs &&
       (scene.rigs->watched.any() || !scene.motions->by_slot.empty() || follows_clock(scene, *resources)))) {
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
