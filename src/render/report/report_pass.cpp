#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

MemoryUse memory_use(const Frame& frame) {
  const SceneResources& resources = frame.resources;
  const SceneMirror& mirror = resources.mirror;
  const ViewState::Memory& memory = frame.memory;
  MemoryUse use{.objects = mirror.objects.bytes() + mirror.appearances.bytes() + mirror.lights.buffer().size,
                .geometry = mirror.geometry.bytes(),
                .textures = mirror.materials.texture_bytes() + mirror.surroundings.bytes(),
                .visibility = resources.visibility.bytes() + resources.depth_visibility.bytes() +
                              frame.shared.clusters.buffer().size + resources.drawables.bytes() +
                              frame.shared.pyramid.buffer().size + memory.sorted.item_buffer().size +
                              memory.sorted.draw_buffer().size,
                .targets = frame.one_off ? 0 : memory.shadows.bytes(),
                .staging = frame.shared.staging.bytes()};
  for (const PageHistory& page : memory.history) {
    use.visibility += page.states.size + page.previous_objects.size;
  }
  for (const PostHistory::Images& images : memory.post.images) {
    use.targets += images.color.desc.bytes() + images.motion.desc.bytes();
  }
  for (const PooledTexture& texture : frame.targets) {
    use.targets += texture->desc.bytes();
  }
  return use;
}

void close_report(Frame& frame) {
  if (frame.has_lists()) {
    frame.report->add_states(frame.resources.visibility.lists(), frame.memory.history, frame.commands);
  }
  frame.report->add_sorted(frame.memory.sorted);
  frame.report->close(
      {.frame = frame.view.frames, .draws = {.shadow = std::move(frame.shadow_draws)}, .memory = memory_use(frame)},
      frame.timeline.end());
}

}  // namespace

const Pass passes::report{.reads = {Resource::draw_lists, Resource::sorted_list},
                          .has_work = [](const Frame& frame) { return frame.report != nullptr; },
                          .record = close_report};

}  // namespace myriad::render
