#include "render/mirror/played_poses.hpp"
#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {

void register_rigs() {
  detail::rigs_plugin.mirror = [](const detail::SceneState& scene, SceneMirror& mirror, gpu::Commands& uploads) {
    auto& played = mirror.kept.get<PlayedPoses>([&] { return PlayedPoses{mirror.cache}; });
    if (mirror.poses.offer_changed([&](auto node, auto row) { return played.assign(scene, node, row); })) {
      const gpu::BackgroundCompiler::Scope scope{uploads.context().background(), mirror.streams};
      played.upload(uploads);
    }
    mirror.update_poses = [&](const PoseTable::Sight& sight, gpu::Commands& commands) {
      mirror.poses.update(scene, mirror.appearances, sight, commands);
      // While its objects wait for their pipelines, so may these kernels.
      if (mirror.poses.any_taken() && mirror.appearances.batches().has(feature::skinned | feature::morphed)) {
        played.evaluate(sight, scene.time, mirror.objects, mirror.appearances, mirror.deforms.buffer, commands);
      }
    };
  };
}

}  // namespace myriad::render
