// What TAA needs of a frame: jitter, and where the view and the objects were in the last one.
#include <glm/ext/matrix_transform.hpp>

#include "render/pass_list.hpp"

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
  for (std::size_t page = 0; page < history.pages.size(); ++page) {
    gpu::Buffer& kept = history.pages[page].previous_objects;
    history.pages[page].previous_version *= kept.handle ? 1 : 0;
    commands.grow(kept, mirror.objects.pages()[page].objects.size, gpu::use::storage, "the last poses", kept.size);
  }
}

void copy_objects(ViewHistory& history, const SceneMirror& mirror, gpu::Commands& commands) {
  for (std::size_t index = 0; index < history.pages.size(); ++index) {
    const ObjectPages::Page& page = mirror.objects.pages()[index];
    if (std::exchange(history.pages[index].previous_version, page.version) != page.version) {
      commands.copy(page.objects, history.pages[index].previous_objects, page.objects.size);
    }
  }
}

}  // namespace

const Pass passes::track_motion{.record = jitter_view};

const Pass passes::keep_poses{.planned = [](const FramePlan& plan) { return plan.output.motion; },
                              .record = copy_objects};

}  // namespace myriad::render
