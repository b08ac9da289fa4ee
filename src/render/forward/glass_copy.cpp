#include "render/forward/glass_copy.hpp"

#include "render/mirror/mipmaps.hpp"

namespace myriad::render {
namespace {

const Layout copy_layout{{gpu::Slot::uniform, gpu::Stage::fragment},
                         {gpu::Slot::texels, gpu::Stage::fragment},
                         {gpu::Slot::texels, gpu::Stage::fragment}};

}  // namespace

const gpu::RenderPipeline& glass_copy_pipeline(Kit& kit, const OutputKey& frame) {
  const OutputKey key{.color = frame.color, .hdr = frame.hdr, .tone_map = frame.tone_map};
  return kit.pipeline("glass_copy.wgsl", key.variant(), [&] {
    return gpu::RenderPipelineDesc{.shader = kit.shader("glass_copy.wgsl", key.defines(true)),
                                   .layouts = {kit.layout(copy_layout)},
                                   .color = key.color};
  });
}

const gpu::Texture& copy_for_glass(const FrameInputs& frame, const Canvas& canvas) {
  Kit& kit = frame.workshop.kit;
  const auto take = [&](const gpu::TextureDesc& desc) -> const gpu::Texture& {
    return frame.workshop.targets.take(desc, frame.targets);
  };
  const gpu::Texture& copy =
      take({.size = canvas.picture(), .format = canvas.output().color, .mips = mip_count(canvas.picture())});
  const gpu::Texture& display = *canvas.color().flat;
  if (canvas.output().hdr) {
    const gpu::TextureView first = kit.context().mip_view(copy, 0);
    gpu::CachedBindGroup group;
    gpu::RenderPass pass = frame.commands.render("glass_copy", {.colors = {{.view = &first, .clear = Color{}}}});
    pass.use(glass_copy_pipeline(kit, canvas.output()));
    pass.bind(0, kit.group(group, copy_layout, {kit.frame_uniforms(), display.view, canvas.light().flat->view}));
    pass.draw(3);
  } else {
    frame.commands.copy(display, {.x = canvas.viewport().x, .y = canvas.viewport().y}, copy, {});
  }
  make_mipmaps(kit, copy, copy, 0, "glass_copy", take, frame.commands);
  return copy;
}

}  // namespace myriad::render
