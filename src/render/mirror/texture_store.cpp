#include "render/mirror/texture_store.hpp"

#include "base/fail.hpp"
#include "render/mirror/gpu_table.hpp"

namespace myriad::render {
namespace {

constexpr std::size_t most_scratch_textures = 64;

constexpr auto all_forms = std::to_array<TextureStore::Form>(
    {{}, {false, true}, {true}, {true, true}, {true, false, true}, {true, true, true}});

}  // namespace

bool TextureStore::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  scratch_.clear();
  strip_ = {};
  bool displaced = false;
  changes.textures.for_each([&](std::uint32_t index) {
    Stored& stored = grown_to(textures_, index);
    const detail::TextureAsset* asset = scene.textures.find(index);
    if (scene.textures.find(stored.ref) != nullptr && stored.shape == asset->shape) {
      stored.drawn_into = false;
      fill_all(scene, stored, {}, own_scratch(), commands);
      return;
    }
    displaced = displaced || stored.ref;
    forget(stored);
    if (asset != nullptr) {
      stored.shape = asset->shape;
      ++counts_[stored.shape];
    }
  });
  return displaced;
}

void TextureStore::forget(Stored& stored) {
  if (const auto counted = counts_.find(stored.shape); counted != counts_.end() && --counted->second == 0) {
    counts_.erase(counted);
  }
  for (const std::optional<TexturePages::Layer>& layer : stored.layers) {
    if (layer) {
      pages_.give_back(*layer);
    }
  }
  stored = {};
}

bool TextureStore::folds(std::uint32_t index) const {
  const Stored& stored = textures_[index];
  if (stored.layers[0] || stored.layers[1] || stored.layers[2]) {
    return true;
  }
  // One that is here already stays as it is, so as not to be held twice.
  return !stored.ref && is_worth_an_array(stored.shape.size(), counts_.at(stored.shape));
}

std::size_t TextureStore::copy_of(const Stored& stored, Form form) const {
  // Coverage changes only the mips that are made here.
  return (form.srgb ? 1 : 0) + (form.covers && held_format(stored, form).makes_mips ? 1 : 0);
}

TextureStore::Texels TextureStore::find(const Stored& stored, Form form) const {
  const std::size_t copy = copy_of(stored, form);
  if (const std::optional<TexturePages::Layer>& layer = stored.layers[copy]; form.layered && layer) {
    return {&pages_.texture(layer->page), layer->index};
  }
  return {!form.layered && stored.own[copy].handle ? &stored.own[copy] : nullptr};
}

TextureStore::Texels TextureStore::source_for(const detail::TextureAsset& asset, const Stored& stored,
                                              Form form) const {
  if (stored.drawn_into) {
    return {.texture = &stored.own[1], .is_picture = true};
  }
  // Once the scene has given up its pixels, another copy with the same bytes can stand in. OpenGL cannot copy blocks.
  const FormatInfo& info = info_of(stored.shape.format);
  const bool same_in_all_uses = info.channels > 2 && info.scalar != Scalar::uint16;
  const Texels target = find(stored, form);
  if (asset.released() && !stored.is_partial() &&
      (!is_compressed(target.texture->desc.format) || cache_.context().info().backend != Backend::opengl)) {
    for (const Form other : all_forms) {
      const Texels source = find(stored, other);
      if (source.texture != nullptr && source != target && (other.srgb == form.srgb || same_in_all_uses)) {
        return source;
      }
    }
  }
  return {};
}

void TextureStore::place(const detail::TextureAsset& asset, Stored& stored, Form form) {
  gpu::Context& context = cache_.context();
  if (!context.supports(asset.shape.format)) {
    fail(ErrorCode::unsupported, "the texture \"{}\" is {}, which {} lacks; Device::supports tells what it has",
         asset.name, to_string(asset.shape.format), context.info().name);
  }
  const std::size_t copy = copy_of(stored, form);
  if (form.layered) {
    stored.layers[copy] = pages_.take(context, held_format(stored, form).desc, counts_.at(stored.shape));
  } else {
    stored.own[copy] = context.create_texture(held_format(stored, form).desc, "texture \"" + asset.name + '"');
  }
}

TextureStore::Placed TextureStore::require(const detail::SceneState& scene, std::uint32_t index, Form form,
                                           gpu::Commands& commands) {
  Stored& stored = textures_[index];
  stored.ref = scene.textures.ref(index);
  const detail::TextureAsset& asset = scene.textures[index];
  if (find(stored, form).texture == nullptr) {
    place(asset, stored, form);
    fill(scene, stored, form, source_for(asset, stored, form), own_scratch(), commands);
  }
  const std::size_t copy = copy_of(stored, form);
  while (!form.layered && stored.next_bands[copy]) {
    fill_band(asset, stored, form, commands);
  }
  const std::optional<TexturePages::Layer>& layer = stored.layers[copy];
  return form.layered && layer ? Placed{layer->page, layer->index} : Placed{index};
}

bool TextureStore::preload(const detail::SceneState& scene, std::uint32_t index, Form form,
                           const std::function<bool()>& has_room, gpu::Commands& commands) {
  Stored& stored = textures_[index];
  const detail::TextureAsset& asset = scene.textures[index];
  std::optional<gpu::TexelPlace>& next = stored.next_bands[copy_of(stored, form)];
  if (find(stored, form).texture == nullptr) {
    if (!has_room()) {
      return false;
    }
    const gpu::TextureDesc desc = held_format(stored, form).desc;
    // The GPU fills these from what it has.
    const bool is_redrawn =
        stored.drawn_into || asset.released() || is_compressed(desc.format) != is_compressed(asset.shape.format);
    if (form.layered || is_redrawn || desc.bytes() <= UploadBudget::band_bytes) {
      require(scene, index, form, commands);
    } else {
      stored.ref = scene.textures.ref(index);
      place(asset, stored, form);
      next.emplace();
    }
  }
  // The GPU may need a whole frame for the mips of a large texture, so they do not follow its last band.
  for (bool is_first = true; next && (is_first || next->mip < asset.shape.levels) && has_room(); is_first = false) {
    fill_band(asset, stored, form, commands);
  }
  return !next;
}

void TextureStore::fill_band(const detail::TextureAsset& asset, Stored& stored, Form form, gpu::Commands& commands) {
  const std::size_t copy = copy_of(stored, form);
  const gpu::Texture& texture = stored.own[copy];
  const HeldFormat held = held_format(stored, form);
  gpu::TexelPlace next = std::exchange(stored.next_bands[copy], {}).value_or(gpu::TexelPlace{});
  if (next.mip == asset.shape.levels) {
    make_mipmaps(cache_, texture, texture, 0, {}, own_scratch(), commands, form.covers);
    return;
  }
  const Size size = mip_size(held.desc.size, next.mip);
  const TexelBlock block = gpu::block_of(held.desc.format);
  const std::uint32_t all_rows = block.count_in(size).height;
  const auto rows = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(all_rows - next.y, UploadBudget::band_bytes / block.bytes_in({size.width, 1})));
  const std::span<const std::byte> level = asset.level(next.mip);
  const std::size_t row_bytes = level.size() / all_rows;
  std::vector<std::byte> storage;
  commands.write_rows(texture,
                      held.texels(asset.shape.format, level.subspan(next.y * row_bytes, rows * row_bytes), storage),
                      next, rows);
  next = next.y + rows < all_rows ? gpu::TexelPlace{.mip = next.mip, .y = next.y + rows}
                                  : gpu::TexelPlace{.mip = next.mip + 1};
  if (next.mip < asset.shape.levels || held.makes_mips) {
    stored.next_bands[copy] = next;
  }
}

void TextureStore::fill_level(const detail::TextureAsset& asset, const HeldFormat& held, const Texels& source,
                              const Texels& target, std::uint32_t mip, gpu::Commands& commands) {
  const TextureFormat format = asset.shape.format;
  const FormatInfo& info = info_of(format);
  const Size size = mip_size(held.desc.size, mip);
  const gpu::TexelPlace place{.mip = mip, .layer = target.layer};
  // Into a texture of its own, as a pass cannot draw into one that has mips or layers.
  const auto redraw_from = [&](const gpu::Texture& from, int grey_channels) {
    const gpu::Texture drawn = own_scratch()({size, held.desc.format});
    redraw(cache_, from, drawn, commands, grey_channels);
    commands.copy(drawn, {}, *target.texture, place);
  };
  if (source.is_picture && (held.scalar != Scalar::uint8 || !held.is_rgba)) {
    redraw_from(*source.texture, 0);
  } else if (source.texture != nullptr) {
    commands.copy(*source.texture, {.mip = mip, .layer = source.layer}, *target.texture, place);
  } else if (is_compressed(format) && !is_compressed(held.desc.format)) {
    const gpu::Texture blocks = cache_.context().create_texture(
        {info.block.whole(size), gpu::compressed_format(format, held.srgb)}, "blocks to unpack");
    commands.write(blocks, asset.level(mip));
    redraw_from(blocks, held.srgb && info.channels < 3 ? info.channels : 0);
  } else {
    std::vector<std::byte> storage;
    commands.write(*target.texture, held.texels(format, asset.level(mip), storage), target.layer, mip);
  }
}

void TextureStore::fill(const detail::SceneState& scene, const Stored& stored, Form form, const Texels& source,
                        const Scratch& scratch, gpu::Commands& commands) {
  const detail::TextureAsset& asset = scene.textures[stored.ref.index];
  const HeldFormat held = held_format(stored, form);
  const Texels target = find(stored, form);
  if (!held.makes_mips && !source.is_picture) {
    for (std::uint32_t mip = 0; mip < held.desc.mips; ++mip) {
      fill_level(asset, held, source, target, mip, commands);
    }
  } else if (form.layered && !form.covers && source.texture == nullptr && !is_compressed(stored.shape.format) &&
             LayerStrip::takes(held.desc.size)) {
    std::vector<std::byte> storage;
    strip_.add(cache_, held.texels(asset.shape.format, asset.level(0), storage), *target.texture, target.layer, scratch,
               commands);
  } else {
    const gpu::Texture first = form.layered ? scratch({held.desc.size, held.desc.format}) : *target.texture;
    fill_level(asset, held, source, {&first}, 0, commands);
    if (form.layered) {
      commands.copy(first, {}, *target.texture, {.layer = target.layer});
    }
    make_mipmaps(cache_, first, *target.texture, target.layer, {}, scratch, commands, form.covers);
  }
}

void TextureStore::fill_all(const detail::SceneState& scene, Stored& stored, const Texels& source,
                            const Scratch& scratch, gpu::Commands& commands) {
  stored.next_bands = {};
  for (const Form form : all_forms) {
    if (find(stored, form).texture != nullptr && (!form.covers || copy_of(stored, form) == 2)) {
      fill(scene, stored, form, source, scratch, commands);
    }
  }
}

Scratch TextureStore::own_scratch() {
  return [this](const gpu::TextureDesc& desc) {
    if (const auto found = std::ranges::find(scratch_, desc, &gpu::Texture::desc); found != scratch_.end()) {
      return *found;
    }
    if (scratch_.size() == most_scratch_textures) {
      scratch_.clear();
    }
    return scratch_.emplace_back(cache_.context().create_texture(desc, "a mipmap"));
  };
}

void TextureStore::overwrite(const detail::SceneState& scene, std::uint32_t index, const gpu::Texture& picture,
                             const Scratch& scratch, gpu::Commands& commands) {
  require(scene, index, {.srgb = true}, commands);  // for a material that takes it up later
  textures_[index].drawn_into = true;
  const gpu::Texture straight = scratch(picture.desc);
  straighten_alpha(cache_, picture, straight, commands);
  fill_all(scene, textures_[index], {.texture = &straight, .is_picture = true}, scratch, commands);
}

std::uint64_t TextureStore::bytes() const {
  std::uint64_t total = pages_.bytes();
  for (const Stored& stored : textures_) {
    total += stored.own[0].desc.bytes() + stored.own[1].desc.bytes() + stored.own[2].desc.bytes();
  }
  return total;
}

}  // namespace myriad::render
