#include "render/mirror/mirrors.hpp"

namespace myriad::render {

void register_plugins();  // the build writes it: see myriad_list_plugins

Mirrors::Mirrors(PipelineCache& cache) : cache_{cache} {
  [[maybe_unused]] static const bool registered = (register_plugins(), true);
}

SceneMirror& Mirrors::update(std::uint32_t scene_id, std::uint64_t budget, Timeline& timeline,
                             gpu::Commands& commands) {
  timeline.begin("update");
  detail::SceneState& scene = *detail::find_scene(scene_id);
  updated_.push_back(scene_id);
  scene.publish();
  std::unique_ptr<SceneMirror>& mirror = mirrors_[scene_id];
  if (!mirror || mirror->is_void()) {
    auto fresh = std::make_unique<SceneMirror>(cache_, known_, scene);
    for (const auto& [id, other] : mirrors_) {  // also those whose scenes have just gone
      if (other) {
        fresh->surroundings.share(scene, other->surroundings);
      }
    }
    mirror = std::move(fresh);
  }
  std::erase_if(mirrors_, [](const auto& entry) { return !is_alive(entry.first); });

  timeline.begin("upload");
  if (!std::exchange(has_constants_, true)) {
    cache_.upload_constants(commands);
  }
  mirror->sync(budget, commands);
  return *mirror;
}

const SceneMirror* Mirrors::find(std::uint32_t scene_id) const {
  const auto found = mirrors_.find(scene_id);
  return found != mirrors_.end() ? found->second.get() : nullptr;
}

void Mirrors::finish(bool failed) {
  for (const std::uint32_t id : std::exchange(updated_, {})) {
    if (failed) {
      mirrors_.erase(id);
      has_constants_ = false;
    } else {
      mirrors_.at(id)->release_uploaded();
    }
  }
}

}  // namespace myriad::render
