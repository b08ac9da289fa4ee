#include "render/mirror/texture_store.hpp"

#include "render/mirror/gpu_table.hpp"

namespace myriad::render {
namespace {

constexpr std::size_t most_scratch_textures = 64;

std::pair<std::uint32_t, std::uint32_t> key_of(Size size) { return {size.width, size.height}; }

}  // namespace

bool TextureStore::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  scratch_.clear();
  strip_ = {};
  bool displaced = false;
  changes.textures.for_each([&](std::uint32_t index) {
    Stored& stored = grown_to(textures_, index);
    const detail::TextureAsset* asset = scene.textures.find(index);
    const Size size = asset != nullptr ? Size{asset->image.width, asset->image.height} : Size{};
    if (scene.textures.find(stored.ref) != nullptr && stored.size == size) {
      stored.drawn_into = false;
      fill_all(scene, stored, nullptr, own_scratch(), commands);
      return;
    }
    displaced = displaced || stored.ref;
    forget(stored);
    if (asset != nullptr) {
      stored.size = size;
      ++counts_[key_of(size)];
    }
  });
  return displaced;
}

void TextureStore::forget(Stored& stored) {
  if (const auto counted = counts_.find(key_of(stored.size)); counted != counts_.end() && --counted->second == 0) {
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
  return !stored.ref && is_worth_an_array(stored.size, counts_.at(key_of(stored.size)));
}

TextureStore::Placed TextureStore::require(const detail::SceneState& scene, std::uint32_t index, Form form,
                                           gpu::Commands& commands) {
  Stored& stored = grown_to(textures_, index);
  stored.ref = scene.textures.ref(index);
  std::optional<TexturePages::Layer>& layer = stored.layers[form.copy()];
  gpu::Texture& own = stored.own[form.copy()];
  if (form.layered ? !layer : !own.handle) {
    const gpu::TextureDesc desc = texture_desc(stored.size, form.srgb);
    if (form.layered) {
      layer = pages_.take(cache_.context(), desc, counts_.at(key_of(stored.size)));
    } else {
      own = cache_.context().create_texture(desc, "texture \"" + scene.textures.find(index)->name + '"');
    }
    fill(scene, stored, form, stored.drawn_into ? &stored.own[1] : nullptr, own_scratch(), commands);
  }
  return form.layered && layer ? Placed{layer->page, layer->index} : Placed{index};
}

void TextureStore::fill(const detail::SceneState& scene, const Stored& stored, Form form, const gpu::Texture* picture,
                        const Scratch& scratch, gpu::Commands& commands) {
  const std::optional<TexturePages::Layer> layer = form.layered ? stored.layers[form.copy()] : std::nullopt;
  const gpu::Texture& holder = layer ? pages_.texture(layer->page) : stored.own[form.copy()];
  if (layer && picture == nullptr && !form.covers && LayerStrip::takes(stored.size)) {
    strip_.add(cache_, scene.textures.find(stored.ref)->image, holder, layer->index, scratch, commands);
    return;
  }
  const gpu::Texture first = layer ? scratch({.size = stored.size, .format = holder.desc.format}) : holder;
  if (picture != nullptr) {
    commands.copy(*picture, {}, first, {});
  } else {
    commands.write(first, std::as_bytes(std::span{scene.textures.find(stored.ref)->image.pixels}));
  }
  if (layer) {
    commands.copy(first, {}, holder, {.layer = layer->index});
  }
  make_mipmaps(cache_, first, holder, layer ? layer->index : 0, {}, scratch, commands, form.covers);
}

void TextureStore::fill_all(const detail::SceneState& scene, const Stored& stored, const gpu::Texture* picture,
                            const Scratch& scratch, gpu::Commands& commands) {
  for (Form form : {Form{}, Form{.srgb = true}, Form{.srgb = true, .covers = true}}) {
    if (stored.own[form.copy()].handle) {
      fill(scene, stored, form, picture, scratch, commands);
    }
    if (stored.layers[form.copy()]) {
      form.layered = true;
      fill(scene, stored, form, picture, scratch, commands);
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
  fill_all(scene, textures_[index], &straight, scratch, commands);
}

std::uint64_t TextureStore::bytes() const {
  std::uint64_t total = pages_.bytes();
  for (const Stored& stored : textures_) {
    total += stored.own[0].desc.bytes() + stored.own[1].desc.bytes() + stored.own[2].desc.bytes();
  }
  return total;
}

}  // namespace myriad::render
