#include "render/mirror/mipmaps.hpp"

#include <bit>

namespace myriad::render {
namespace {

const Layout mipmap_layout{{gpu::Slot::texture, gpu::Stage::fragment}, {gpu::Slot::sampler, gpu::Stage::fragment}};

/// Lavapipe compiles code for each size of texture that is sampled, and keeps it as long as the device. So scratch
/// textures come in few sizes, and hold their image in a corner.
Size padded(Size size) { return {std::bit_ceil(size.width), std::bit_ceil(size.height)}; }

/// A texture, and the size of the image in its corner.
struct Corner {
  gpu::Texture texture;
  Size size;
};

const gpu::RenderPipeline& pipeline_for(PipelineCache& cache, std::string_view file, gpu::Format format,
                                        int grey_channels = 0) {
  return cache.pipeline(file, (static_cast<std::uint64_t>(format) * 4) + grey_channels, [&] {
    const gpu::Defines defines = defines_where({{"GREY", grey_channels > 0}, {"ALPHA", grey_channels == 2}});
    return gpu::RenderPipelineDesc{
        .shader = cache.shader(file, defines), .layouts = {cache.layout(mipmap_layout)}, .color = format};
  });
}

void draw_from(PipelineCache& cache, std::string_view file, const Corner& source, const Corner& target,
               std::string_view pass_name, gpu::Commands& commands, int grey_channels = 0) {
  gpu::CachedBindGroup group;
  gpu::RenderPass pass = commands.render(pass_name, {.colors = {{.view = &target.texture.view, .clear = Color{}}},
                                                     .viewport = Rect{0, 0, target.size.width, target.size.height}});
  pass.use(pipeline_for(cache, file, target.texture.desc.format, grey_channels));
  pass.bind(0, cache.group(group, mipmap_layout, {source.texture.view, cache.smooth_sampler()}));
  pass.draw(3, 1, (source.size.width - 1) | ((source.size.height - 1) << 16U));
}

Corner whole(const gpu::Texture& texture) { return {texture, texture.desc.size}; }

}  // namespace

void build_mipmap_pipelines(PipelineCache& cache) {
  pipeline_for(cache, "mipmap.wgsl", gpu::Format::rgba8);
  pipeline_for(cache, "mipmap.wgsl", gpu::Format::rgba8_srgb);
  pipeline_for(cache, "mipmap_by_alpha.wgsl", gpu::Format::rgba8_srgb);
}

void straighten_alpha(PipelineCache& cache, const gpu::Texture& premultiplied, const gpu::Texture& straight,
                      gpu::Commands& commands) {
  draw_from(cache, "straight_alpha.wgsl", whole(premultiplied), whole(straight), {}, commands);
}

void halve(PipelineCache& cache, const gpu::Texture& finer, const gpu::Texture& coarser, gpu::Commands& commands) {
  draw_from(cache, "mipmap.wgsl", whole(finer), whole(coarser), {}, commands);
}

void redraw(PipelineCache& cache, const gpu::Texture& source, const gpu::Texture& target, gpu::Commands& commands,
            int grey_channels) {
  draw_from(cache, "redraw.wgsl", whole(source), whole(target), {}, commands, grey_channels);
}

// Each level is drawn into a texture of its own and copied over: on OpenGL, reading one mip of a texture while writing
// another fails with no error.
void make_mipmaps(PipelineCache& cache, const gpu::Texture& first, const gpu::Texture& texture, std::uint32_t layer,
                  std::string_view pass_name, const Scratch& scratch, gpu::Commands& commands, bool by_alpha) {
  const auto take = [&](Size size) { return Corner{scratch({padded(size), texture.desc.format}), size}; };
  Corner finer = whole(first);
  if (cache.context().info().kind == AdapterKind::software && padded(finer.size) != finer.size) {
    finer = take(finer.size);
    commands.copy(first, {}, finer.texture, {});
  }
  for (std::uint32_t mip = 1; mip < texture.desc.mips; ++mip) {
    Corner coarser = take(mip_size(finer.size, 1));
    draw_from(cache, by_alpha ? "mipmap_by_alpha.wgsl" : "mipmap.wgsl", finer, coarser, pass_name, commands);
    commands.copy(coarser.texture, {}, texture, {.mip = mip, .layer = layer});
    finer = std::move(coarser);
  }
}

}  // namespace myriad::render
