#include <utility>

#include "base/parallel.hpp"
#include "formats/export/output.hpp"
#include "formats/images.hpp"
#include "math/scalars.hpp"
#include "math/texture_formats.hpp"
#include "scene/map_names.hpp"

namespace myriad::formats::saved {
namespace {

/// Anyone may have changed the pixels of a ModelData, so only decoding tells. That is quicker than encoding them.
bool is_unedited(const ModelData::Texture& texture) {
  try {
    const ReadLimits no_larger{.pixels = texture.image.pixels.size()};
    return !texture.encoded.empty() && read_image(texture.encoded, no_larger) == texture.image;
  } catch (const Error&) {
    return false;
  }
}

/// The first map that uses the texture, or with none, the base colour.
std::size_t use_of(const ModelData& model, std::size_t texture) {
  for (const ModelData::Material& material : model.materials) {
    if (const auto map = std::ranges::find(material.textures, texture); map != material.textures.end()) {
      return static_cast<std::size_t>(map - material.textures.begin());
    }
  }
  return 0;
}

/// As `widened` in material.wgsl, for a texel that has its first channel as grey, and its second as alpha.
Vec4 widened(TextureMap MaterialDesc::* map, int channels, Vec4 texel) {
  using M = MaterialDesc;
  const Vec2 pair{texel.r, texel.a};
  if (channels == 1 && (map == &M::specular_map || map == &M::sheen_roughness_map)) {
    return Vec4{texel.r};
  }
  if (channels == 2 && (map == &M::normal_map || map == &M::clearcoat_normal_map)) {
    return {pair, 0.5F + std::sqrt(std::max(0.25F - glm::dot(pair - 0.5F, pair - 0.5F), 0.0F)), 1};
  }
  if (channels == 2 && map == &M::metallic_roughness_map) {
    return {pair.x, pair, 1};
  }
  return channels == 2 && map == &M::anisotropy_map ? Vec4{pair, 1, 1} : texel;
}

/// What other programs see: the nearest in eight bits. Blocks are not decoded, and get a pixel that changes nothing.
Image stand_in(const TextureData& data, std::size_t map) {
  const FormatInfo& info = info_of(data.format);
  if (is_compressed(data.format)) {
    const bool bends = std::string_view{detail::material_map_names.at(map)}.ends_with("normal_map");
    return {1, 1, {bends ? Rgba8{128, 128, 255, 255} : Rgba8{255, 255, 255, 255}}};
  }
  Image image = Image::filled(data.size);
  const bool encodes = detail::holds_color(map) && is_float(info.scalar);
  const std::size_t row_bytes = data.levels[0].size() / image.height;
  std::vector<Vec4> row(image.width);
  for (std::uint32_t y = 0; y < image.height; ++y) {
    const Bytes floats = converted_pixels(data.format, std::span{data.levels[0]}.subspan(y * row_bytes, row_bytes),
                                          Scalar::float32, true);
    std::ranges::copy(floats, std::as_writable_bytes(std::span{row}).begin());
    for (Vec4& texel : row) {
      texel = glm::clamp(widened(material_maps.at(map), info.channels, texel), 0.0F, 1.0F);
      texel = encodes ? Vec4{srgb_from_linear(texel.r), srgb_from_linear(texel.g), srgb_from_linear(texel.b), texel.a}
                      : texel;
    }
    convert("pixels", strided(row), {&image.at(0, y), Scalar::uint8, sizeof(Rgba8)}, Meaning::fraction);
  }
  return image;
}

Tree write_levels(const TextureData& data, Output& output) {
  Tree ours{{"format", to_string(data.format)}, {"size", encoded(data.size)}};
  for (const Bytes& level : data.levels) {
    ours["levels"].push_back(
        output.add_accessor(level, level.size(), "SCALAR", gltf::Component::u8, Output::Use::other));
  }
  return ours;
}

}  // namespace

void write_images(const ModelData& model, JobRunner& jobs, Output& output) {
  std::vector<Bytes> fresh(model.textures.size());
  parallel_for(jobs, fresh.size(), 1, [&](std::size_t index, std::size_t /*end*/) {
    if (const ModelData::Texture& texture = model.textures[index]; !is_unedited(texture)) {
      const Image nearest = texture.data ? stand_in(*texture.data, use_of(model, index)) : Image{};
      const Image& image = texture.data ? nearest : texture.image;
      fresh[index] = encode_png({image.width, image.height}, std::as_bytes(std::span{image.pixels}));
      fresh[index].shrink_to_fit();
    }
  });
  for (std::size_t index = 0; index < fresh.size(); ++index) {
    const Bytes png = std::exchange(fresh[index], {});
    const ByteSpan bytes = png.empty() ? model.textures[index].encoded : png;
    Tree image{{"mimeType", image_media_type(bytes)}, {"bufferView", output.add_view(bytes)}};
    set_name(image, model.textures[index].name);
    if (const std::optional<TextureData>& data = model.textures[index].data) {
      output.extend(image, write_levels(*data, output));
    }
    output.add("images", std::move(image));
  }
}

}  // namespace myriad::formats::saved
