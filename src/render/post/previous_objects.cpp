#include "render/post/previous_objects.hpp"

namespace myriad::render {
namespace {

static_assert(offsetof(GpuObject, layers) == 72 && offsetof(GpuObject, pose) == 92, "previous_frame.wgsl reads rows");

std::uint64_t object_bytes(const ObjectPages::Page& page) {
  return page.objects.size / sizeof(GpuObject) * sizeof(GpuObject);
}

}  // namespace

void fit_previous_objects(ViewHistory& history, const SceneMirror& mirror, gpu::Commands& commands) {
  for (std::size_t page = 0; page < history.pages.size(); ++page) {
    gpu::Buffer& kept = history.pages[page].previous_objects;
    history.pages[page].previous_version *= kept.handle ? 1 : 0;
    const std::uint64_t objects = object_bytes(mirror.objects.pages()[page]);
    const std::uint64_t all = objects + (mirror.poses.span().end() * sizeof(Vec4));
    const std::uint64_t wanted = all <= commands.context().capabilities().max_binding_bytes ? all : objects;
    const std::uint64_t earlier = std::exchange(history.pages[page].previous_object_bytes, objects);
    if (!kept.handle || earlier == objects) {
      commands.grow(kept, wanted, gpu::use::storage, "the last poses", kept.size);
      continue;
    }
    // The poses follow the objects, of which there is now another number.
    const gpu::Buffer old = std::exchange(kept, {});
    commands.grow(kept, wanted, gpu::use::storage, "the last poses");
    commands.copy(old, kept, std::min(earlier, objects));
    if (const std::uint64_t poses = std::min(old.size - earlier, kept.size - objects); poses > 0) {
      commands.copy(old, kept, poses, earlier, objects);
    }
  }
}

void keep_objects(ViewHistory& history, const SceneMirror& mirror, gpu::Commands& commands) {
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

}  // namespace myriad::render
