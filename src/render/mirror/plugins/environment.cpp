#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

void register_environment() {
  detail::environment_plugin.mirror = [](const detail::SceneState& scene, SceneMirror& mirror,
                                         gpu::Commands& commands) {
    if (scene.environment) {
      mirror.surroundings.filter(scene.environment->panorama, *scene.options.jobs, commands);
    }
  };
}

}  // namespace myriad::render
