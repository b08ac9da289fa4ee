#pragma once

#include "render/mirror/layer_strip.hpp"
#include "render/mirror/texture_pages.hpp"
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

    /// Which of a texture's three copies it reads.
    [[nodiscard]] std::size_t copy() const { return (srgb ? 1 : 0) + (covers ? 1 : 0); }
  };
  struct Placed {
    std::uint32_t holder = 0;  ///< The texture's own index, or its array's.
    std::uint32_t layer = 0;
  };

  explicit TextureStore(PipelineCache& cache) : cache_{cache} {}

  /// Returns whether a texture that a material had asked for was removed, or has left its place.
  bool sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  /// Whether a living texture has enough others of its size to be worth a place in an array.
  [[nodiscard]] bool folds(std::uint32_t index) const;
  /// Uploads a living texture, unless it is here.
  Placed require(const detail::SceneState& scene, std::uint32_t index, Form form, gpu::Commands& commands);
  /// Ends the uploads that `sync` and `require` began.
  void finish(gpu::Commands& commands) { strip_.finish(cache_, own_scratch(), commands); }
  /// With a picture of the same size in rgba8_srgb.
  void overwrite(const detail::SceneState& scene, std::uint32_t index, const gpu::Texture& picture,
                 const Scratch& scratch, gpu::Commands& commands);

  [[nodiscard]] const gpu::TextureView& view(std::uint32_t holder, Form form) const {
    return (form.layered ? pages_.texture(holder) : textures_[holder].own[form.copy()]).view;
  }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  /// Each array is by `Form::copy`.
  struct Stored {
    detail::Ref ref;
    Size size;
    std::array<gpu::Texture, 3> own;
    std::array<std::optional<TexturePages::Layer>, 3> layers;
    bool drawn_into = false;  ///< Its own sRGB copy is newer than the scene's image.
  };
  void forget(Stored& stored);
  /// Fills one of its copies from `picture`, or with none, from the scene's image.
  void fill(const detail::SceneState& scene, const Stored& stored, Form form, const gpu::Texture* picture,
            const Scratch& scratch, gpu::Commands& commands);
  void fill_all(const detail::SceneState& scene, const Stored& stored, const gpu::Texture* picture,
                const Scratch& scratch, gpu::Commands& commands);
  /// Its textures last until the next `sync`, so that many uploads share them.
  [[nodiscard]] Scratch own_scratch();

  PipelineCache& cache_;
  std::vector<Stored> textures_;
  TexturePages pages_;
  LayerStrip strip_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> counts_;  // by size
  std::vector<gpu::Texture> scratch_;
};

}  // namespace myriad::render
