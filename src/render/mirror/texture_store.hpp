#pragma once

#include "render/kit.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// A scene's textures, with mipmaps. Each is uploaded once for each colour space that a material reads it in.
class TextureStore {
 public:
  explicit TextureStore(Kit& kit) : kit_{kit} {}

  /// Returns whether a texture that a material had asked for was removed.
  bool sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  /// Uploads a living texture, unless it is here.
  void require(const detail::SceneState& scene, std::uint32_t index, bool srgb, gpu::Commands& commands);
  /// With a picture of the same size in rgba8_srgb. `scratch` is as for `make_mipmaps`.
  void overwrite(const detail::SceneState& scene, std::uint32_t index, const gpu::Texture& picture,
                 const std::function<gpu::Texture(const gpu::TextureDesc&)>& scratch, gpu::Commands& commands);

  [[nodiscard]] const gpu::TextureView& view(std::uint32_t index, bool srgb) const {
    return textures_[index].copies[srgb ? 1 : 0].view;
  }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Stored {
    detail::Ref ref;
    std::array<gpu::Texture, 2> copies;  ///< Linear, and sRGB.
    bool drawn_into = false;             ///< The sRGB copy is newer than the scene's image.
  };
  void upload(const detail::TextureAsset& asset, bool srgb, gpu::Texture& texture, gpu::Commands& commands);
  void fill_mips(const gpu::Texture& texture, gpu::Commands& commands);

  Kit& kit_;
  std::vector<Stored> textures_;
};

}  // namespace myriad::render
