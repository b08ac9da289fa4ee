#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

void register_environment() {
  detail::environment_plugin.mirror = [](const detail::SceneState& scene, SceneMirror& mirror,
                                         gpu::Commands& commands) {
    mirror.surroundings.filter(*scene.options.jobs, commands);
  };
}

}  // namespace myriad::render
