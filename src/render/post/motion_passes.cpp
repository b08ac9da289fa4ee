// What TAA needs of a frame: jitter, and where the view and the objects were in the last one.
#include <glm/ext/matrix_transform.hpp>

#include "render/pass_list.hpp"
#include "render/post/previous_objects.hpp"

namespace myriad::render {
namespace {

void jitter_view(Views& views, ViewHistory& history, PostHistory& post, const Viewpoint& viewpoint,
                 const SceneMirror& mirror, const FramePlan& plan, gpu::Commands& commands) {
  if (!plan.output.motion) {
    for (PageHistory& page : history.pages) {
      page.previous_objects = {};
    }
    return;
  }
  views.camera = views.camera.jittered(PostChain::jitter(post), plan.attachments.picture());
  const Viewpoint& before = views.previous ? *views.previous : viewpoint;
  views.previous_clip_from_eye = glm::translate(glm::inverse(before.eye_from_clip), viewpoint.origin - before.origin);
  views.camera.uniforms.previous_clip_from_eye = Mat4{views.previous_clip_from_eye};
  fit_previous_objects(history, mirror, commands);
}

}  // namespace

const Pass passes::track_motion{.planned = [](const FramePlan& plan) { return !plan.output.more_data; },
                                .record = jitter_view};

const Pass passes::keep_poses{
    .planned = [](const FramePlan& plan) { return plan.output.motion && !plan.output.more_data; },
    .record = keep_objects};

}  // namespace myriad::render
