// What TAA needs of a frame: jitter, and where the view and the objects were in the last one.
#include <glm/ext/matrix_transform.hpp>

#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

void jitter_view(Frame& frame) {
  std::vector<PageHistory>& history = frame.memory.history;
  if (!frame.plan.output.motion) {
    for (PageHistory& page : history) {
      page.previous_objects = {};
    }
    return;
  }
  frame.drawn_from = frame.drawn_from.jittered(PostChain::jitter(frame.memory.post), frame.plan.attachments.picture());
  const Viewpoint& before = frame.previous ? *frame.previous : frame.viewpoint;
  frame.previous_clip_from_eye =
      glm::translate(glm::inverse(before.eye_from_clip), frame.viewpoint.origin - before.origin);
  frame.drawn_from.uniforms.previous_clip_from_eye = Mat4{frame.previous_clip_from_eye};
  for (std::size_t page = 0; page < history.size(); ++page) {
    gpu::Buffer& kept = history[page].previous_objects;
    history[page].previous_version *= kept.handle ? 1 : 0;
    frame.commands.grow(kept, frame.resources.mirror.objects.pages()[page].objects.size, gpu::use::storage,
                        "the last poses", kept.size);
  }
}

void copy_objects(Frame& frame) {
  std::vector<PageHistory>& history = frame.memory.history;
  for (std::size_t index = 0; index < history.size(); ++index) {
    const ObjectPages::Page& page = frame.resources.mirror.objects.pages()[index];
    if (std::exchange(history[index].previous_version, page.version) != page.version) {
      frame.commands.copy(page.objects, history[index].previous_objects, page.objects.size);
    }
  }
}

}  // namespace

const Pass passes::track_motion{.reads = {Resource::views}, .writes = {Resource::views}, .record = jitter_view};

const Pass passes::keep_poses{.planned = [](const FramePlan& plan) { return plan.output.motion; },
                              .record = copy_objects};

}  // namespace myriad::render
