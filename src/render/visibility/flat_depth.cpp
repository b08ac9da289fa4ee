#include "render/visibility/flat_depth.hpp"

namespace myriad::render {
namespace {

const Layout guess_layout(2, {gpu::Slot::texels, gpu::Stage::fragment});

}  // namespace

void FlatDepth::add(const UnshadedParts& parts, const std::function<void(DrawEncoder&)>& draw) {
  const bool first = texture == nullptr;
  texture = first ? &targets.take({attachments.size(), output.depth}) : texture;
  gpu::RenderPass pass =
      commands.render("flat_depth", {.depth = texture, .clear_depth = first, .viewport = attachments.viewport()});
  DrawEncoder encoder{parts, pass, output};
  draw(encoder);
}

// The depth test is the one reader of the samples: it marks the pixels where a guess is too near for any of them.
const gpu::Texture& FlatDepth::lower_bound(PipelineCache& cache, const gpu::Texture& depth) const {
  const auto fill = [&](const gpu::RenderPassDesc& desc, const OutputKey& key, const gpu::TextureView& marks) {
    const bool checks = key.multisampled;
    gpu::CachedBindGroup group;
    gpu::RenderPass pass = commands.render("flat_depth", desc);
    pass.use(cache.pipeline("flat_depth.wgsl", key.variant(), [&] {
      return gpu::RenderPipelineDesc{.shader = cache.shader("flat_depth.wgsl", defines_where({{"CHECKS", checks}})),
                                     .layouts = {cache.layout(guess_layout)},
                                     .color = key.color,
                                     .discards = true,
                                     .depth = key.depth,
                                     .writes_depth = !checks,
                                     .samples = key.samples()};
    }));
    pass.bind(0, cache.group(group, guess_layout, {texture->view, marks}));
    pass.draw(3);
  };
  const Attachment too_near = attachments.take_attachment(gpu::Format::r8);
  fill({.colors = {too_near.attachment(Color::transparent(), true, true)}, .depth = &depth},
       {.color = gpu::Format::r8, .depth = depth.desc.format, .multisampled = true}, cache.placeholder());
  const gpu::Texture& bound = targets.take(texture->desc);
  fill({.depth = &bound, .clear_depth = true}, {.depth = bound.desc.format}, too_near.flat->view);
  return bound;
}

}  // namespace myriad::render
