#pragma once

#include "formats/gltf/document.hpp"

namespace myriad::formats::gltf {

inline constexpr std::string_view webp_extension = "EXT_texture_webp";

/// Whether it is an extension that gives a texture an image of a kind that we cannot decode.
[[nodiscard]] bool is_lacking_image_extension(std::string_view name);

/// The place that names the image to try first for an entry of `textures`, or nothing. Its `source` is the next.
[[nodiscard]] Json best_source_of(Json texture);

/// The images of a model's textures, from their files to pixels. One that is missing or damaged is left out with a
/// warning, and so are the maps that use it.
class TextureImages {
 public:
  /// `textures` has an entry of the file's `textures` for each of the model's. Fetches the images and reads their
  /// sizes.
  TextureImages(Document& document, std::span<const Json> textures);

  [[nodiscard]] std::uint64_t cost() const;
  /// In parallel. The model has its materials, and no textures yet.
  void decode(ModelData& model);

 private:
  struct Encoded {
    Json image;
    std::optional<ByteSpan> bytes{};
  };

  [[nodiscard]] bool try_image(Json source);
  void skip(Json image, const Error& error);

  Document& document_;
  std::vector<Encoded> images_;
  std::vector<std::uint64_t> costs_;
};

/// Replaces each map of glossiness, which `read_materials` left in the place of roughness, with a texture of roughness.
void convert_glossiness(Document& document, ModelData& model);

}  // namespace myriad::formats::gltf
