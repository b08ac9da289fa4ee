#include "render/mirror/texture_store.hpp"

#include <bit>

#include "render/mirror/gpu_table.hpp"

namespace myriad::render {
namespace {

const Layout mipmap_layout{{gpu::Slot::texture, gpu::Stage::fragment}, {gpu::Slot::sampler, gpu::Stage::fragment}};

}  // namespace

bool TextureStore::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  bool removed = false;
  changes.textures.for_each([&](std::uint32_t index) {
    Stored& stored = grown_to(textures_, index);
    const detail::TextureAsset* asset = scene.textures.find(stored.ref);
    if (asset == nullptr) {
      removed = removed || stored.ref;
      stored = {};
      return;
    }
    for (const bool srgb : {false, true}) {
      if (gpu::Texture& copy = stored.copies[srgb ? 1 : 0]; copy.handle) {
        upload(*asset, srgb, copy, commands);
      }
    }
  });
  return removed;
}

void TextureStore::require(const detail::SceneState& scene, std::uint32_t index, bool srgb, gpu::Commands& commands) {
  Stored& stored = grown_to(textures_, index);
  stored.ref = scene.textures.ref(index);
  if (gpu::Texture& copy = stored.copies[srgb ? 1 : 0]; !copy.handle) {
    upload(*scene.textures.find(index), srgb, copy, commands);
  }
}

void TextureStore::upload(const detail::TextureAsset& asset, bool srgb, gpu::Texture& texture,
                          gpu::Commands& commands) {
  const Image& image = asset.image;
  const gpu::TextureDesc desc{.size = {image.width, image.height},
                              .format = srgb ? gpu::Format::rgba8_srgb : gpu::Format::rgba8,
                              .mips = static_cast<std::uint32_t>(std::bit_width(std::max(image.width, image.height)))};
  if (texture.desc != desc) {
    texture = kit_.context().create_texture(desc, "texture \"" + asset.name + '"');
  }
  commands.write(texture, std::as_bytes(std::span{image.pixels}));
  if (desc.mips > 1) {
    make_mipmaps(texture, commands);
  }
}

// Each level is drawn into a texture of its own and copied over: on OpenGL, reading one mip of a texture while writing
// another fails with no error.
void TextureStore::make_mipmaps(const gpu::Texture& texture, gpu::Commands& commands) {
  const gpu::Format format = texture.desc.format;
  const gpu::RenderPipeline& pipeline = kit_.pipeline("mipmap.wgsl", static_cast<std::uint64_t>(format), [&] {
    return gpu::RenderPipelineDesc{
        .shader = kit_.shader("mipmap.wgsl"), .layouts = {kit_.layout(mipmap_layout)}, .color = format};
  });
  gpu::Texture finer = texture;
  for (std::uint32_t mip = 1; mip < texture.desc.mips; ++mip) {
    const Size size{std::max(1U, finer.desc.size.width / 2), std::max(1U, finer.desc.size.height / 2)};
    gpu::Texture coarser = kit_.context().create_texture({.size = size, .format = format}, "a mipmap");
    {
      gpu::CachedBindGroup group;
      gpu::RenderPass pass = commands.render({}, {.colors = {{.view = &coarser.view, .clear = Color{}}}});
      pass.use(pipeline);
      pass.bind(0, kit_.group(group, mipmap_layout, {finer.view, kit_.smooth_sampler()}));
      pass.draw(3);
    }
    commands.copy(coarser, {}, texture, {.mip = mip});
    finer = std::move(coarser);
  }
}

std::uint64_t TextureStore::bytes() const {
  std::uint64_t total = 0;
  for (const Stored& stored : textures_) {
    total += stored.copies[0].desc.bytes() + stored.copies[1].desc.bytes();
  }
  return total;
}

}  // namespace myriad::render
