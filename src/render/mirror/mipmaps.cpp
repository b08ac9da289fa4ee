#include "render/mirror/mipmaps.hpp"

#include <bit>

namespace myriad::render {
namespace {

const Layout mipmap_layout{{gpu::Slot::texture, gpu::Stage::fragment}, {gpu::Slot::sampler, gpu::Stage::fragment}};

}  // namespace

std::uint32_t mip_count(Size size) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)));
}

// Each level is drawn into a texture of its own and copied over: on OpenGL, reading one mip of a texture while writing
// another fails with no error.
void make_mipmaps(Kit& kit, const gpu::Texture& texture, std::string_view pass_name,
                  const std::function<gpu::Texture(const gpu::TextureDesc&)>& scratch, gpu::Commands& commands) {
  const gpu::Format format = texture.desc.format;
  gpu::Texture finer = texture;
  for (std::uint32_t mip = 1; mip < texture.desc.mips; ++mip) {
    const Size size{std::max(1U, finer.desc.size.width / 2), std::max(1U, finer.desc.size.height / 2)};
    gpu::Texture coarser = scratch({.size = size, .format = format});
    {
      gpu::CachedBindGroup group;
      gpu::RenderPass pass = commands.render(pass_name, {.colors = {{.view = &coarser.view, .clear = Color{}}}});
      pass.use(kit.pipeline("mipmap.wgsl", static_cast<std::uint64_t>(format), [&] {
        return gpu::RenderPipelineDesc{
            .shader = kit.shader("mipmap.wgsl"), .layouts = {kit.layout(mipmap_layout)}, .color = format};
      }));
      pass.bind(0, kit.group(group, mipmap_layout, {finer.view, kit.smooth_sampler()}));
      pass.draw(3);
    }
    commands.copy(coarser, {}, texture, {.mip = mip});
    finer = std::move(coarser);
  }
}

}  // namespace myriad::render
