// The resolved picture so far, in linear colour and with mips, for transmissive surfaces to look through.
#include "render/mirror/mipmaps.hpp"
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

const Layout copy_layout{{gpu::Slot::uniform, gpu::Stage::fragment},
                         {gpu::Slot::texels, gpu::Stage::fragment},
                         {gpu::Slot::texels, gpu::Stage::fragment}};

/// Only HDR compositing needs one.
const gpu::RenderPipeline& glass_copy_pipeline(PipelineCache& cache, const OutputKey& frame) {
  const OutputKey key{.color = frame.color, .hdr = frame.hdr, .tone_map = frame.tone_map};
  return cache.pipeline("glass_copy.wgsl", key.variant(), [&] {
    return gpu::RenderPipelineDesc{.shader = cache.shader("glass_copy.wgsl", key.defines(true)),
                                   .layouts = {cache.layout(copy_layout)},
                                   .color = key.color};
  });
}

void copy_for_glass(BehindGlass& behind, const ResolvedColor& picture, const ViewTable& views, const FramePlan& plan,
                    const FrameTargets& targets, PipelineCache& cache, gpu::Commands& commands) {
  const FrameAttachments& attachments = plan.attachments;
  const gpu::Texture& copy = targets.take(
      {.size = attachments.picture(), .format = attachments.output().color, .mips = mip_count(attachments.picture())});
  const gpu::Texture& display = *picture.color.flat;
  if (attachments.output().hdr) {
    const gpu::TextureView first = cache.context().mip_view(copy, 0);
    gpu::CachedBindGroup group;
    gpu::RenderPass pass = commands.render("glass_copy", {.colors = {{.view = &first, .clear = Color{}}}});
    pass.use(glass_copy_pipeline(cache, attachments.output()));
    pass.bind(0, cache.group(group, copy_layout, {views.row(), display.view, picture.light.flat->view}));
    pass.draw(3);
  } else {
    commands.copy(display, {.x = attachments.viewport().x, .y = attachments.viewport().y}, copy, {});
  }
  make_mipmaps(cache, copy, copy, 0, "glass_copy", std::bind_front(&FrameTargets::take, targets), commands);
  behind.texture = &copy;
}

void build_copy_pipeline(PipelineCache& cache, const SceneMirror& mirror, const FramePlan& plan) {
  if (plan.output.hdr && (mirror.appearances.batches().has(feature::transmission) ||
                          mirror.awaited.batches().has(feature::transmission))) {
    glass_copy_pipeline(cache, plan.output);
  }
}

}  // namespace

const Pass passes::glass_copy{.name = "glass_copy",
                              .planned = [](const FramePlan& plan) { return plan.attachments.is_off_screen(); },
                              .build_pipelines = build_copy_pipeline,
                              .has_work = [](const SortedList& sorted) { return sorted.transmits(); },
                              .record = copy_for_glass};

}  // namespace myriad::render
