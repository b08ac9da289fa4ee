// The passes that turn a frame's attachments into its picture.
#include "render/pass_list.hpp"
#include "render/visibility/flat_depth.hpp"

namespace myriad::render {
namespace {

struct ReadableDepth {
  static constexpr Lifetime lifetime = Lifetime::frame;
  const gpu::Texture* texture = nullptr;
};

/// Finished, and not yet in the destination.
struct Picture {
  static constexpr Lifetime lifetime = Lifetime::frame;
  const gpu::Texture* texture = nullptr;
};

void find_readable_depth(ReadableDepth& readable, FlatDepth& flat, const StoredDepth& depth, const CameraLists& lists,
                         const SortedList& sorted, const UnshadedParts& parts, const FramePlan& plan) {
  readable.texture = &depth.texture;
  if (plan.attachments.needs_flat_depth()) {
    flat.add(parts, [&](DrawEncoder& encoder) {
      encoder.draw(lists.pages);
      encoder.draw(sorted, Queue::opaque);
      encoder.draw(sorted, Queue::transmissive);
    });
    readable.texture = flat.texture;
  }
}

void run_effects(Picture& picture, PostChain& chain, PostHistory& history, const ResolvedColor& drawn,
                 const ReadableDepth& depth, const Views& views, const SceneGlobals& scene,
                 const ViewSettings& settings, const FramePlan& plan, const FrameInfo& frame,
                 const FrameTargets& targets, Timeline& timeline, gpu::Commands& commands) {
  const FrameAttachments& attachments = plan.attachments;
  const auto cropped = [&](const Attachment& whole) { return attachments.cropped(whole, commands); };
  picture.texture = attachments.is_off_screen() ? cropped(drawn.color) : nullptr;
  if (picture.texture == nullptr || !attachments.post().any) {
    history = {};
    return;
  }
  picture.texture =
      chain.run({settings, views.camera, *picture.texture, cropped(drawn.light), cropped(attachments.surface()),
                 depth.texture, attachments.viewport(), views.previous_clip_from_eye, scene.metres_per_unit, scene.time,
                 frame.repeat, attachments.direct()},
                history, targets, timeline, commands);
}

void build_effect_pipelines(PostChain& chain, const ViewSettings& settings, const FramePlan& plan) {
  if (plan.attachments.post().any) {
    const gpu::Texture* direct = plan.attachments.direct();
    chain.build_pipelines(settings, direct != nullptr ? direct->desc.format : gpu::Format::none, plan.depth_samples());
  }
}

void copy_to_destination(const Picture& picture, const FramePlan& plan, PipelineCache& cache, gpu::Commands& commands) {
  plan.attachments.finish(cache, *picture.texture, commands);
}

}  // namespace

const Pass passes::readable_depth{.planned = [](const FramePlan& plan) { return plan.attachments.post().depth; },
                                  .record = find_readable_depth};

const Pass passes::effects{.build_pipelines = build_effect_pipelines, .record = run_effects};

const Pass passes::composite{
    .name = "composite",
    .build_pipelines = [](PipelineCache& cache, const FramePlan& plan) { plan.attachments.build_pipelines(cache); },
    .has_work = [](const Picture& picture) { return picture.texture != nullptr; },
    .record = copy_to_destination};

}  // namespace myriad::render
