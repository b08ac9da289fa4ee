#include "render/workshop.hpp"

#include "render/shadows/shadow_maps.hpp"

namespace myriad::render {
namespace {

std::atomic<std::uint64_t> last_serial = 0;

}  // namespace

SceneResources::SceneResources(Kit& kit, std::shared_ptr<detail::Changes> subscription)
    : serial{++last_serial},
      changes{std::move(subscription)},
      mirror{kit},
      visibility{kit, mirror, Visibility::For::camera},
      depth_visibility{kit, mirror, Visibility::For::depth},
      particles{kit} {}

Workshop::Workshop(gpu::Context& device)
    : context{device},
      staging{device},
      handed_over{device, staging},
      kit{device},
      targets{device},
      pyramid{kit},
      occluders{kit},
      program{kit},
      clusters{kit},
      post{kit, targets},
      no_shadows{device.create_buffer(ShadowMaps::uniform_bytes, gpu::use::uniform, "a placeholder")},
      no_shadow_maps{
          device.create_texture({.size = {1, 1}, .format = gpu::Format::depth32, .layers = 2}, "a placeholder")} {}

const SceneResources* Workshop::find(const detail::SceneState& scene) const {
  const auto found = scenes_.find(scene.id);
  return found != scenes_.end() ? found->second.get() : nullptr;
}

SceneResources& Workshop::update(detail::SceneState& scene, Timeline& timeline, gpu::Commands& commands) {
  timeline.begin("update");
  updated_.push_back(scene.id);
  staging.trim();
  scene.publish();
  std::unique_ptr<SceneResources>& resources = scenes_[scene.id];
  if (!resources || resources->changes->cleared) {
    auto fresh = std::make_unique<SceneResources>(kit, scene.subscribe());
    for (const auto& [id, other] : scenes_) {  // also those that have just gone
      if (other) {
        fresh->mirror.surroundings.share(scene, other->mirror.surroundings);
      }
    }
    resources = std::move(fresh);
  }
  std::erase_if(scenes_, [](const auto& entry) { return detail::find_scene(entry.first) == nullptr; });

  timeline.begin("upload");
  if (!std::exchange(has_constants_, true)) {
    kit.upload_constants(commands);
  }
  resources->mirror.sync(scene, *resources->changes, commands);
  resources->version += resources->changes->any() ? 1 : 0;
  resources->changes->clear();
  return *resources;
}

}  // namespace myriad::render
