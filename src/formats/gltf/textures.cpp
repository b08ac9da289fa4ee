#include "formats/gltf/textures.hpp"

#include <algorithm>
#include <numeric>

#include "formats/gltf/material_layers.hpp"
#include "formats/images.hpp"
#include "scene/model_data.hpp"

namespace myriad::formats::gltf {
namespace {

#ifdef __EMSCRIPTEN__
constexpr bool keeps_encoded = false;  // a page saves no models
#else
constexpr bool keeps_encoded = true;
#endif

struct LackingImage {
  std::string_view extension;
  std::string_view converter;
};

constexpr std::array<LackingImage, 3> lacking_images{
    {{"KHR_texture_basisu", "glTF Transform: gltf-transform ktxdecompress IN OUT.glb"},
     {"EXT_texture_avif", "glTF Transform: gltf-transform png IN OUT.glb --formats avif"},
     {"MSFT_texture_dds", "ImageMagick, and name the PNG as the texture's source: magick IN.dds OUT.png"}}};

/// For a texture with no image that we can decode.
[[noreturn]] void refuse(Json texture) {
  for (const auto& [extension, converter] : lacking_images) {
    if (texture.extension(extension)) {
      texture.fail(ErrorCode::unsupported,
                   "needs {}, which Myriad cannot read, and has no fallback image; convert it with {}", extension,
                   converter);
    }
  }
  texture["source"].fail("is missing");
}

/// Its file's name, if it has a file.
std::string_view file_of(Json image) {
  const std::string_view uri = image["uri"].text_or("");
  return is_data_uri(uri) ? "" : uri;
}

/// Gives the material's maps the new numbers of their textures.
void renumber(ModelData::Material& material, std::span<const std::optional<ModelData::Index>> numbers) {
  const std::optional<ModelData::Index> glow = material.textures[detail::slot_of(&MaterialDesc::emissive_map)];
  if (glow && !numbers[*glow]) {
    material.desc.emissive = Color::black();  // the factor is usually white, and would light up the whole surface
  }
  for (std::optional<ModelData::Index>& texture : material.textures) {
    texture = texture ? numbers[*texture] : std::nullopt;
  }
}

/// In green, from glossiness in alpha. The glossiness factor is baked in, because no roughness factor has the same
/// effect.
Image roughness_from(Image image, float glossiness) {
  for (Rgba8& pixel : image.pixels) {
    pixel = {255, static_cast<std::uint8_t>(255.5F - (glossiness * static_cast<float>(pixel.a))), 0, 255};
  }
  return image;
}

}  // namespace

bool is_lacking_image_extension(std::string_view name) {
  return std::ranges::count(lacking_images, name, &LackingImage::extension) > 0;
}

Json best_source_of(Json texture) {
  const Json webp = texture.extension(webp_extension)["source"];
  return webp ? webp : texture["source"];
}

TextureImages::TextureImages(Document& document, std::span<const Json> textures) : document_{document} {
  constexpr std::size_t most_missing = 10'000;  // each can cost a search of the disk
  std::size_t missing = 0;
  for (const Json texture : textures) {
    const Json best = best_source_of(texture);
    if (!best) {
      refuse(texture);
    }
    const bool has_fallback = texture["source"] && texture["source"].integer() != best.integer();
    if (!try_image(best) && !(has_fallback && try_image(texture["source"]))) {
      images_.push_back({best});
      costs_.push_back(0);
      if (++missing > most_missing) {
        texture.fail(ErrorCode::limit, "more than {} of the model's images are missing or damaged", most_missing);
      }
    }
  }
}

bool TextureImages::try_image(Json source) {
  const Json image = source.entry_in(document_["images"]);
  const std::optional<ByteSpan> bytes = document_.image(image);
  if (!bytes) {
    return false;
  }
  Size size;
  try {
    size = image_size(*bytes, document_.limits());
  } catch (const Error& error) {
    skip(image, error);
    return false;
  }
  const std::uint64_t pixels = std::uint64_t{size.width} * size.height;
  document_.spend(image, (pixels * sizeof(Rgba8)) + (keeps_encoded ? bytes->size() : 0));
  images_.push_back({image, bytes});
  costs_.push_back((pixels * cost::pixel) + (bytes->size() * cost::image_byte));
  return true;
}

void TextureImages::skip(Json image, const Error& error) {
  const std::string message = located(file_of(image).empty() ? "" : quote(file_of(image)), error.what());
  if (error.code() == ErrorCode::limit) {
    image.fail(error.code(), "{}", message);
  }
  document_.warn(image, "skipped: " + message);
}

std::uint64_t TextureImages::cost() const { return std::accumulate(costs_.begin(), costs_.end(), std::uint64_t{0}); }

void TextureImages::decode(ModelData& model) {
  std::vector<Image> decoded(images_.size());
  std::vector<std::optional<Error>> errors(images_.size());
  document_.meter().run(document_.jobs(), costs_, [&](std::size_t index) {
    try {
      if (const std::optional<ByteSpan> bytes = images_[index].bytes) {
        decoded[index] = read_image(*bytes, document_.limits());
      }
    } catch (const Error& error) {
      errors[index] = error;
    }
  });
  std::vector<std::optional<ModelData::Index>> numbers(images_.size());
  for (std::size_t index = 0; index < images_.size(); ++index) {
    const Json image = images_[index].image;
    if (errors[index]) {
      skip(image, *errors[index]);
    } else if (images_[index].bytes) {
      numbers[index] = static_cast<ModelData::Index>(model.textures.size());
      model.textures.push_back({std::string{image["name"].text_or(file_of(image))}, std::move(decoded[index])});
      if (keeps_encoded) {
        model.textures.back().encoded.assign(images_[index].bytes->begin(), images_[index].bytes->end());
      }
    }
  }
  for (ModelData::Material& material : model.materials) {
    renumber(material, numbers);
  }
}

void convert_glossiness(Document& document, ModelData& model) {
  std::map<std::pair<ModelData::Index, float>, ModelData::Index> converted;
  for (std::size_t index = 0; index < document["materials"].size(); ++index) {
    const Json json = specular_glossiness_of(document["materials"].at(index));
    ModelData::Material& material = model.materials[index];
    std::optional<ModelData::Index>& texture =
        material.textures[detail::slot_of(&MaterialDesc::metallic_roughness_map)];
    if (!json || !texture) {
      continue;
    }
    const float glossiness = 1 - std::exchange(material.desc.roughness, 1);
    const auto [entry, is_new] =
        converted.try_emplace({*texture, glossiness}, static_cast<ModelData::Index>(model.textures.size()));
    if (is_new) {
      const ModelData::Texture& source = model.textures[*texture];
      document.spend(json, source.image.pixels.size() * sizeof(Rgba8));
      model.textures.push_back({source.name + " (roughness)", roughness_from(source.image, glossiness)});
    }
    texture = entry->second;
  }
}

}  // namespace myriad::formats::gltf
