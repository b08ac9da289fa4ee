#include "render/mirror/texture_store.hpp"

#include "render/mirror/gpu_table.hpp"
#include "render/mirror/mipmaps.hpp"

namespace myriad::render {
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
    stored.drawn_into = false;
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
    if (stored.drawn_into) {
      commands.copy(stored.copies[1], {}, copy, {});
      fill_mips(copy, commands);
    }
  }
}

void TextureStore::upload(const detail::TextureAsset& asset, bool srgb, gpu::Texture& texture,
                          gpu::Commands& commands) {
  const Image& image = asset.image;
  const gpu::TextureDesc desc{.size = {image.width, image.height},
                              .format = srgb ? gpu::Format::rgba8_srgb : gpu::Format::rgba8,
                              .mips = mip_count({image.width, image.height})};
  if (texture.desc != desc) {
    texture = kit_.context().create_texture(desc, "texture \"" + asset.name + '"');
  }
  commands.write(texture, std::as_bytes(std::span{image.pixels}));
  fill_mips(texture, commands);
}

void TextureStore::fill_mips(const gpu::Texture& texture, gpu::Commands& commands) {
  const auto scratch = [&](const gpu::TextureDesc& desc) { return kit_.context().create_texture(desc, "a mipmap"); };
  make_mipmaps(kit_, texture, {}, scratch, commands);
}

void TextureStore::overwrite(const detail::SceneState& scene, std::uint32_t index, const gpu::Texture& picture,
                             const std::function<gpu::Texture(const gpu::TextureDesc&)>& scratch,
                             gpu::Commands& commands) {
  require(scene, index, true, commands);  // for a material that takes it up later
  textures_[index].drawn_into = true;
  const gpu::Texture straight = scratch(picture.desc);
  straighten_alpha(kit_, picture, straight, commands);
  for (const gpu::Texture& copy : textures_[index].copies) {
    if (copy.handle) {
      commands.copy(straight, {}, copy, {});
      make_mipmaps(kit_, copy, {}, scratch, commands);
    }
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
