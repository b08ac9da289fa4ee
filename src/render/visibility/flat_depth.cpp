#include "render/visibility/flat_depth.hpp"

namespace myriad::render {
namespace {

const Layout guess_layout(2, {gpu::Slot::texels, gpu::Stage::fragment});

const gpu::Texture& take_depth(const FrameInputs& frame, const FrameAttachments& attachments) {
  return frame.shared.targets.take({attachments.depth().desc.size, gpu::Format::depth32}, frame.targets);
}

}  // namespace

FlatDepth::FlatDepth(const FrameInputs& frame, const FrameAttachments& attachments)
    : frame_{frame}, attachments_{attachments}, texture_{take_depth(frame, attachments)} {}

void FlatDepth::add(const std::function<void(DrawEncoder&)>& draw) {
  gpu::RenderPass pass = frame_.commands.render(
      "flat_depth",
      {.depth = &texture_, .clear_depth = !std::exchange(begun_, true), .viewport = attachments_.viewport()});
  DrawEncoder forward{frame_.sources(), pass, shadow_output(frame_.settings), frame_.depth_frame_group()};
  draw(forward);
}

// The depth test is the one reader of the samples: it marks the pixels where a guess is too near for any of them.
const gpu::Texture& FlatDepth::lower_bound() const {
  PipelineCache& cache = frame_.shared.cache;
  const auto fill = [&](const gpu::RenderPassDesc& targets, const OutputKey& key, const gpu::TextureView& marks) {
    const bool checks = key.multisampled;
    gpu::CachedBindGroup group;
    gpu::RenderPass pass = frame_.commands.render("flat_depth", targets);
    pass.use(cache.pipeline("flat_depth.wgsl", key.variant(), [&] {
      return gpu::RenderPipelineDesc{.shader = cache.shader("flat_depth.wgsl", defines_where({{"CHECKS", checks}})),
                                     .layouts = {cache.layout(guess_layout)},
                                     .color = key.color,
                                     .discards = true,
                                     .depth = key.depth,
                                     .writes_depth = !checks,
                                     .samples = key.samples()};
    }));
    pass.bind(0, cache.group(group, guess_layout, {texture_.view, marks}));
    pass.draw(3);
  };
  const Attachment too_near = attachments_.take_attachment(gpu::Format::r8);
  fill({.colors = {too_near.attachment(Color::transparent(), true, true)}, .depth = &attachments_.depth()},
       {.color = gpu::Format::r8, .depth = attachments_.depth().desc.format, .multisampled = true},
       cache.placeholder());
  const gpu::Texture& bound = take_depth(frame_, attachments_);
  fill({.depth = &bound, .clear_depth = true}, {.depth = bound.desc.format}, too_near.flat->view);
  return bound;
}

}  // namespace myriad::render
