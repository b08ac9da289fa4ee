#include "render/mirror/mipmaps.hpp"

#include <bit>

namespace myriad::render {
namespace {

const Layout mipmap_layout{{gpu::Slot::texture, gpu::Stage::fragment}, {gpu::Slot::sampler, gpu::Stage::fragment}};

void draw_from(Kit& kit, std::string_view file, const gpu::Texture& source, const gpu::Texture& target,
               std::string_view pass_name, gpu::Commands& commands) {
  gpu::CachedBindGroup group;
  gpu::RenderPass pass = commands.render(pass_name, {.colors = {{.view = &target.view, .clear = Color{}}}});
  pass.use(kit.pipeline(file, static_cast<std::uint64_t>(target.desc.format), [&] {
    return gpu::RenderPipelineDesc{
        .shader = kit.shader(file), .layouts = {kit.layout(mipmap_layout)}, .color = target.desc.format};
  }));
  pass.bind(0, kit.group(group, mipmap_layout, {source.view, kit.smooth_sampler()}));
  pass.draw(3);
}

}  // namespace

void straighten_alpha(Kit& kit, const gpu::Texture& premultiplied, const gpu::Texture& straight,
                      gpu::Commands& commands) {
  draw_from(kit, "straight_alpha.wgsl", premultiplied, straight, {}, commands);
}

void halve(Kit& kit, const gpu::Texture& finer, const gpu::Texture& coarser, gpu::Commands& commands) {
  draw_from(kit, "mipmap.wgsl", finer, coarser, {}, commands);
}

std::uint32_t mip_count(Size size) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)));
}

// Each level is drawn into a texture of its own and copied over: on OpenGL, reading one mip of a texture while writing
// another fails with no error.
void make_mipmaps(Kit& kit, const gpu::Texture& first, const gpu::Texture& texture, std::uint32_t layer,
                  std::string_view pass_name, const Scratch& scratch, gpu::Commands& commands, bool by_alpha) {
  const gpu::Format format = texture.desc.format;
  gpu::Texture finer = first;
  for (std::uint32_t mip = 1; mip < texture.desc.mips; ++mip) {
    const Size size{std::max(1U, finer.desc.size.width / 2), std::max(1U, finer.desc.size.height / 2)};
    gpu::Texture coarser = scratch({.size = size, .format = format});
    draw_from(kit, by_alpha ? "mipmap_by_alpha.wgsl" : "mipmap.wgsl", finer, coarser, pass_name, commands);
    commands.copy(coarser, {}, texture, {.mip = mip, .layer = layer});
    finer = std::move(coarser);
  }
}

}  // namespace myriad::render
