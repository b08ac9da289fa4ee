// What TAA needs of a frame: jitter, and where the view and the objects were in the last one.
#include <glm/ext/matrix_transform.hpp>

#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

static_assert(offsetof(GpuObject, layers) == 72 && offsetof(GpuObject, pose) == 92, "previous_frame.wgsl reads rows");

std::uint64_t object_bytes(const ObjectPages::Page& page) {
  return page.objects.size / sizeof(GpuObject) * sizeof(GpuObject);
}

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
    const std::uint64_t objects = object_bytes(mirror.objects.pages()[page]);
    const std::uint64_t all = objects + (mirror.poses.span().end() * sizeof(Vec4));
    commands.grow(kept, all <= commands.context().capabilities().max_binding_bytes ? all : objects, gpu::use::storage,
                  "the last poses", kept.size);
  }
}

void copy_objects(ViewHistory& history, const SceneMirror& mirror, gpu::Commands& commands) {
  for (std::size_t index = 0; index < history.pages.size(); ++index) {
    const ObjectPages::Page& page = mirror.objects.pages()[index];
    PageHistory& kept = history.pages[index];
    const bool changed = std::exchange(kept.previous_version, page.version) != page.version;
    if (changed) {
      commands.copy(page.objects, kept.previous_objects, object_bytes(page));
    }
    const bool posed = std::exchange(kept.previous_pose_version, mirror.poses.version()) != mirror.poses.version();
    const Range rows = mirror.poses.span();
    if ((changed || posed) && object_bytes(page) + (rows.end() * sizeof(Vec4)) <= kept.previous_objects.size) {
      commands.copy(mirror.deforms.buffer, kept.previous_objects, rows.count * sizeof(Vec4), rows.first * sizeof(Vec4),
                    object_bytes(page) + (rows.first * sizeof(Vec4)));
    }
  }
}

}  // namespace

const Pass passes::track_motion{.record = jitter_view};

const Pass passes::keep_poses{.planned = [](const FramePlan& plan) { return plan.output.motion; },
                              .record = copy_objects};

}  // namespace myriad::render
