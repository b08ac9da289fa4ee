#include "render/workshop.hpp"

namespace myriad::render {
namespace {

std::atomic<std::uint64_t> last_serial = 0;

}  // namespace

SceneResources::SceneResources(Kit& kit, std::shared_ptr<detail::Changes> subscription)
    : serial{++last_serial},
      changes{std::move(subscription)},
      mirror{kit},
      visibility{kit, mirror},
      forward{kit, mirror} {}

Workshop::Workshop(gpu::Context& device)
    : context{device}, staging{device}, kit{device}, targets{device}, pyramid{kit}, occluders{kit} {}

SceneResources& Workshop::update(detail::SceneState& scene, Timeline& timeline, gpu::Commands& commands) {
  timeline.begin("update");
  std::erase_if(scenes_, [](const auto& entry) { return detail::find_scene(entry.first) == nullptr; });
  staging.trim();
  scene.publish();
  std::unique_ptr<SceneResources>& resources = scenes_[scene.id];
  if (!resources || resources->changes->cleared) {
    resources = std::make_unique<SceneResources>(kit, scene.subscribe());
  }

  timeline.begin("upload");
  if (!std::exchange(has_constants_, true)) {
    kit.upload_constants(commands);
  }
  resources->mirror.sync(scene, *resources->changes, commands);
  resources->changes->clear();
  return *resources;
}

}  // namespace myriad::render
