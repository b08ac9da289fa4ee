#include "render/renderer_resources.hpp"

#include "render/shadows/shadow_maps.hpp"

namespace myriad::render {
namespace {

std::atomic<std::uint64_t> last_serial = 0;

}  // namespace

SceneResources::SceneResources(PipelineCache& cache, std::shared_ptr<detail::Changes> subscription)
    : serial{++last_serial},
      changes{std::move(subscription)},
      mirror{cache},
      visibility{cache, mirror, Visibility::For::camera},
      depth_visibility{cache, mirror, Visibility::For::depth},
      drawables{cache} {}

RendererResources::RendererResources(gpu::Context& device)
    : context{device},
      staging{device},
      handed_over{device, staging},
      cache{device},
      targets{device},
      pyramid{cache},
      occluders{cache},
      program{cache},
      clusters{cache},
      post{cache, targets},
      no_shadows{device.create_buffer(ShadowMaps::uniform_bytes, gpu::use::uniform, "a placeholder")},
      no_shadow_maps{
          device.create_texture({.size = {1, 1}, .format = gpu::Format::depth32, .layers = 2}, "a placeholder")} {}

const SceneResources* RendererResources::find(const detail::SceneState& scene) const {
  const auto found = scenes_.find(scene.id);
  return found != scenes_.end() ? found->second.get() : nullptr;
}

SceneResources& RendererResources::update(detail::SceneState& scene, Timeline& timeline, gpu::Commands& commands) {
  timeline.begin("update");
  updated_.push_back(scene.id);
  staging.trim();
  scene.publish();
  std::unique_ptr<SceneResources>& resources = scenes_[scene.id];
  if (!resources || resources->changes->cleared) {
    auto fresh = std::make_unique<SceneResources>(cache, scene.subscribe());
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
    cache.upload_constants(commands);
  }
  resources->mirror.sync(scene, *resources->changes, commands);
  resources->version += resources->changes->any() ? 1 : 0;
  resources->changes->clear();
  return *resources;
}

}  // namespace myriad::render
