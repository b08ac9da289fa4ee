// The passes that turn a frame's attachments into its picture.
#include "render/pass_list.hpp"
#include "render/raster/computed_frame.hpp"
#include "render/raster/pack_picture.hpp"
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
                         const SortedList& sorted, const UnshadedParts& parts, const ComputedFrame& computed,
                         const FramePlan& plan) {
  readable.texture = computed.is_alone ? computed.resolved_depth : &depth.texture;
  if (plan.attachments.needs_flat_depth()) {
    flat.add(parts, [&](DrawEncoder& encoder) {
      encoder.draw(lists.pages);
      encoder.draw(sorted, Queue::opaque);
      encoder.draw(sorted, Queue::transmissive);
    });
    readable.texture = flat.texture;
  }
}

/// What the last effect may draw straight into.
const gpu::Texture* direct_target(const FramePlan& plan) {
  return packs_picture(plan) ? nullptr : plan.attachments.direct();
}

void run_effects(Picture& picture, PostChain& chain, PostHistory& history, const ResolvedColor& drawn,
                 const ComputedFrame& computed, const ReadableDepth& depth, const Views& views,
                 const SceneGlobals& scene, const ViewSettings& settings, const FramePlan& plan, const FrameInfo& frame,
                 const FrameTargets& targets, Timeline& timeline, gpu::Commands& commands) {
  const FrameAttachments& attachments = plan.attachments;
  const auto cropped = [&](const Attachment& whole) { return attachments.cropped(whole, commands); };
  SamplePlanes images = computed.resolved;
  Rect depth_area{0, 0, attachments.picture().width, attachments.picture().height};
  if (!computed.is_alone && attachments.is_off_screen()) {
    images = {cropped(drawn.color), cropped(drawn.light), cropped(attachments.surface())};
    depth_area = attachments.viewport();
  }
  picture.texture = images.color;
  if (picture.texture == nullptr || !attachments.post().any) {
    history = {};
    return;
  }
  picture.texture =
      chain.run({settings, views.camera, *images.color, images.light, images.surface, depth.texture, depth_area,
                 views.previous_clip_from_eye, scene.metres_per_unit, scene.time, frame.repeat, direct_target(plan)},
                history, targets, timeline, commands);
}

void build_effect_pipelines(PostChain& chain, const ViewSettings& settings, const FramePlan& plan) {
  if (plan.attachments.post().any) {
    const gpu::Texture* direct = direct_target(plan);
    chain.build_pipelines(settings, direct != nullptr ? direct->desc.format : gpu::Format::none, plan.depth_samples());
    if (plan.routes.any()) {
      chain.build_pipelines(settings, direct != nullptr ? direct->desc.format : gpu::Format::none, 1);
    }
  }
}

void copy_to_destination(const Picture& picture, RasterMemory& memory, const FramePlan& plan, PipelineCache& cache,
                         gpu::Commands& commands) {
  if (packs_picture(plan)) {
    pack_picture(*picture.texture, memory, cache, plan, commands);
  } else {
    plan.attachments.finish(cache, *picture.texture, commands);
  }
}

void build_copy_pipeline(PipelineCache& cache, const FramePlan& plan) {
  if (packs_picture(plan)) {
    build_packing_pipeline(cache, plan);
  } else if (plan.attachments.is_off_screen() || plan.routes.any()) {
    plan.attachments.build_pipelines(cache);
  }
}

}  // namespace

const Pass passes::readable_depth{.planned = [](const FramePlan& plan) { return plan.attachments.post().depth; },
                                  .record = find_readable_depth};

const Pass passes::effects{.build_pipelines = build_effect_pipelines, .record = run_effects};

const Pass passes::composite{.name = "composite",
                             .build_pipelines = build_copy_pipeline,
                             .has_work = [](const Picture& picture) { return picture.texture != nullptr; },
                             .record = copy_to_destination};

}  // namespace myriad::render
