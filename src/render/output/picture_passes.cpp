// The passes that turn a frame's attachments into its picture.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

void find_readable_depth(Frame& frame) {
  const FrameAttachments& attachments = frame.plan.attachments;
  frame.readable_depth = &attachments.depth();
  if (attachments.needs_flat_depth()) {
    FlatDepth& flat = frame.flat_depth ? *frame.flat_depth : frame.flat_depth.emplace(frame, attachments);
    flat.add([&](DrawEncoder& encoder) {
      frame.draw_lists(encoder);
      encoder.draw(frame.memory.sorted, Queue::opaque);
      encoder.draw(frame.memory.sorted, Queue::transmissive);
    });
    frame.readable_depth = &flat.texture();
  }
}

void run_effects(Frame& frame) {
  const FrameAttachments& attachments = frame.plan.attachments;
  const auto cropped = [&](const Attachment& whole) { return attachments.cropped(whole, frame.commands); };
  frame.picture = attachments.is_off_screen() ? cropped(attachments.color()) : nullptr;
  if (frame.picture == nullptr || !attachments.post().any) {
    frame.memory.post = {};
    return;
  }
  frame.picture = frame.shared.post.run(
      {frame.settings, frame.drawn_from, *frame.picture, cropped(attachments.light()), cropped(attachments.surface()),
       frame.readable_depth, attachments.viewport(), frame.previous_clip_from_eye, frame.scene.options.metres_per_unit,
       frame.scene.time, frame.repeat, attachments.direct()},
      frame.memory.post, frame.targets, frame.timeline, frame.commands);
}

void build_effect_pipelines(const FrameSetup& setup, const FramePlan& plan) {
  if (plan.attachments.post().any) {
    const gpu::Texture* direct = plan.attachments.direct();
    setup.shared.post.build_pipelines(setup.settings, direct != nullptr ? direct->desc.format : gpu::Format::none,
                                      plan.depth_samples());
  }
}

}  // namespace

const Pass passes::readable_depth{.reads = {Resource::depth, Resource::draw_lists, Resource::sorted_list},
                                  .writes = {Resource::readable_depth},
                                  .planned = [](const FramePlan& plan) { return plan.attachments.post().depth; },
                                  .record = find_readable_depth};

const Pass passes::effects{.reads = {Resource::color, Resource::readable_depth},
                           .writes = {Resource::picture},
                           .build_pipelines = build_effect_pipelines,
                           .record = run_effects};

const Pass passes::composite{
    .name = "composite",
    .reads = {Resource::picture},
    .build_pipelines = [](const FrameSetup& setup,
                          const FramePlan& plan) { plan.attachments.build_pipelines(setup.shared.cache); },
    .has_work = [](const Frame& frame) { return frame.picture != nullptr; },
    .record = [](Frame& frame) { frame.plan.attachments.finish(frame.shared.cache, *frame.picture, frame.commands); }};

}  // namespace myriad::render
