#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

void register_rigs() {
  detail::rigs_plugin.mirror = [](const detail::SceneState& scene, SceneMirror& mirror, gpu::Commands&) {
    mirror.update_poses = [&](const PoseTable::Sight& sight, gpu::Commands& commands) {
      mirror.poses.update(scene, mirror.appearances, sight, commands);
    };
  };
}

}  // namespace myriad::render
