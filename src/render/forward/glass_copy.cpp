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

void copy_for_glass(Frame& frame) {
  const FrameAttachments& attachments = frame.plan.attachments;
  PipelineCache& cache = frame.shared.cache;
  const auto take = [&](const gpu::TextureDesc& desc) -> const gpu::Texture& {
    return frame.shared.targets.take(desc, frame.targets);
  };
  const gpu::Texture& copy = take(
      {.size = attachments.picture(), .format = attachments.output().color, .mips = mip_count(attachments.picture())});
  const gpu::Texture& display = *attachments.color().flat;
  if (attachments.output().hdr) {
    const gpu::TextureView first = cache.context().mip_view(copy, 0);
    gpu::CachedBindGroup group;
    gpu::RenderPass pass = frame.commands.render("glass_copy", {.colors = {{.view = &first, .clear = Color{}}}});
    pass.use(glass_copy_pipeline(cache, attachments.output()));
    pass.bind(
        0, cache.group(group, copy_layout, {frame.shared.views.row(), display.view, attachments.light().flat->view}));
    pass.draw(3);
  } else {
    frame.commands.copy(display, {.x = attachments.viewport().x, .y = attachments.viewport().y}, copy, {});
  }
  make_mipmaps(cache, copy, copy, 0, "glass_copy", take, frame.commands);
  frame.behind_glass = &copy;
}

void build_copy_pipeline(const FrameSetup& setup, const FramePlan& plan) {
  if (plan.output.hdr && (setup.resources.mirror.appearances.batches().features() & feature::transmission) != 0) {
    glass_copy_pipeline(setup.shared.cache, plan.output);
  }
}

}  // namespace

const Pass passes::glass_copy{.name = "glass_copy",
                              .reads = {Resource::color},
                              .writes = {Resource::behind_glass},
                              .planned = [](const FramePlan& plan) { return plan.attachments.is_off_screen(); },
                              .build_pipelines = build_copy_pipeline,
                              .has_work = [](const Frame& frame) { return frame.memory.sorted.transmits(); },
                              .record = copy_for_glass};

}  // namespace myriad::render
