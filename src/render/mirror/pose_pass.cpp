#include "base/in_use.hpp"
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

/// Only of the deformed nodes that some view is about to see.
void update_poses(Frame& frame) {
  if (!in_use::rigs) {
    return;
  }
  const FrameUniforms& camera = frame.drawn_from.uniforms;
  PoseTable::Sight sight{frame.viewpoint.origin,
                         frame.settings.layers,
                         (camera.options & option::culls) == 0 || frame.settings.freeze_culling,
                         {camera.planes}};
  for (const FrameUniforms& view : frame.shadow_views) {
    sight.volumes.push_back(view.planes);
  }
  SceneMirror& mirror = frame.resources.mirror;
  mirror.poses.update(frame.scene, mirror.appearances, sight, frame.commands);
}

}  // namespace

const Pass passes::pose{.name = "pose",
                        .reads = {Resource::views},
                        .writes = {Resource::poses},
                        .has_work = [](const Frame& frame) { return frame.resources.mirror.poses.any_outdated(); },
                        .record = update_poses};

}  // namespace myriad::render
