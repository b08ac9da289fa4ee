#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

/// Only of the deformed nodes that some view is about to see.
void update_poses(SceneMirror& mirror, const Views& views, const ViewSettings& settings, gpu::Commands& commands) {
  const FrameUniforms& camera = views.camera.uniforms;
  PoseTable::Sight sight{views.camera.origin,
                         settings.layers,
                         (camera.options & option::culls) == 0 || settings.freeze_culling,
                         {camera.planes}};
  for (const FrameUniforms& view : views.others) {
    sight.volumes.push_back(view.planes);
  }
  if (mirror.update_poses) {
    mirror.update_poses(sight, commands);
  }
}

}  // namespace

const Pass passes::pose{.name = "pose",
                        .has_work = [](const SceneMirror& mirror) { return mirror.poses.any_outdated(); },
                        .record = update_poses};

}  // namespace myriad::render
