#pragma once

#include "render/mirror/held_format.hpp"
#include "render/mirror/layer_strip.hpp"
#include "render/mirror/texture_pages.hpp"
#include "render/mirror/upload_budget.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// A scene's textures, with mipmaps. Each is uploaded once for each form that a material reads it in.
class TextureStore {
 public:
  struct Form {
    bool srgb = false;
    bool layered = false;  ///< As a layer of an array.
    bool covers = false;   ///< For sRGB: its alpha is coverage, so its mips leave out the colours of clear texels.
    auto operator<=>(const Form&) const = default;
  };
  struct Placed {
    std::uint32_t holder = 0;  ///< The texture's own index, or its array's.
    std::uint32_t layer = 0;
  };

  explicit TextureStore(PipelineCache& cache) : cache_{cache} {}

  /// Returns whether a texture that a material had asked for was removed, or has left its place.
  bool sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  /// Whether a living texture has enough others of its shape to be worth a place in an array.
  [[nodiscard]] bool folds(std::uint32_t index) const;
  /// Uploads a living texture, unless it is here.
  Placed require(const detail::SceneState& scene, std::uint32_t index, Form form, gpu::Commands& commands);
  /// The same while `has_room`, with a large texture in bands of rows. Returns whether it is all here.
  bool preload(const detail::SceneState& scene, std::uint32_t index, Form form, const std::function<bool()>& has_room,
               gpu::Commands& commands);
  /// Ends the uploads that `sync` and `require` began.
  void finish(gpu::Commands& commands) { strip_.finish(cache_, own_scratch(), commands); }
  /// With a picture of the same size in rgba8_srgb.
  void overwrite(const detail::SceneState& scene, std::uint32_t index, const gpu::Texture& picture,
                 const Scratch& scratch, gpu::Commands& commands);

  [[nodiscard]] const gpu::TextureView& view(std::uint32_t holder, Form form) const {
    return (form.layered ? pages_.texture(holder) : textures_[holder].own[copy_of(textures_[holder], form)]).view;
  }
  /// Whether it has uploaded the texture, in any form.
  [[nodiscard]] bool holds(std::uint32_t index) const {
    return index < textures_.size() && textures_[index].ref && !textures_[index].is_partial();
  }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  /// Each array is by `copy_of`.
  struct Stored {
    detail::Ref ref;
    detail::TextureShape shape;
    std::array<gpu::Texture, 3> own;
    std::array<std::optional<TexturePages::Layer>, 3> layers;
    bool drawn_into = false;                                   ///< Its own sRGB copy is newer than the scene's image.
    std::array<std::optional<gpu::TexelPlace>, 3> next_bands;  ///< Of own copies that are partly uploaded.

    [[nodiscard]] bool is_partial() const { return next_bands[0] || next_bands[1] || next_bands[2]; }
  };
  /// One copy of a texture, or what fills one. With no `texture`, it stands for the scene's own pixels.
  struct Texels {
    const gpu::Texture* texture = nullptr;
    std::uint32_t layer = 0;
    bool is_picture = false;  ///< A view drew it, so only its first level counts.
    bool operator==(const Texels&) const = default;
  };

  [[nodiscard]] HeldFormat held_format(const Stored& stored, Form form) const {
    return {stored.shape, form.srgb, cache_.context().capabilities().filters_float32};
  }
  /// Which of the texture's three copies that form reads.
  [[nodiscard]] std::size_t copy_of(const Stored& stored, Form form) const;
  /// With no `texture` if there is no such copy.
  [[nodiscard]] Texels find(const Stored& stored, Form form) const;
  /// For a copy that has just been given its place.
  [[nodiscard]] Texels source_for(const detail::TextureAsset& asset, const Stored& stored, Form form) const;
  void forget(Stored& stored);
  /// Makes room for a copy.
  void place(const detail::TextureAsset& asset, Stored& stored, Form form);
  /// Uploads the next band of an own copy, or after the last one makes its mips.
  void fill_band(const detail::TextureAsset& asset, Stored& stored, Form form, gpu::Commands& commands);
  void fill_level(const detail::TextureAsset& asset, const HeldFormat& held, const Texels& source, const Texels& target,
                  std::uint32_t mip, gpu::Commands& commands);
  void fill(const detail::SceneState& scene, const Stored& stored, Form form, const Texels& source,
            const Scratch& scratch, gpu::Commands& commands);
  void fill_all(const detail::SceneState& scene, Stored& stored, const Texels& source, const Scratch& scratch,
                gpu::Commands& commands);
  /// Its textures last until the next `sync`, so that many uploads share them.
  [[nodiscard]] Scratch own_scratch();

  PipelineCache& cache_;
  std::vector<Stored> textures_;
  TexturePages pages_;
  LayerStrip strip_;
  std::map<detail::TextureShape, std::uint32_t> counts_;
  std::vector<gpu::Texture> scratch_;
};

}  // namespace myriad::render
