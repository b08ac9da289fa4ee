#include "math/texture_formats.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "math/scalars.hpp"

namespace myriad {
namespace {

using enum Scalar;

// clang-format off
constexpr auto formats = std::to_array<FormatInfo>({
    {"r8", uint8, 1, {1}}, {"rg8", uint8, 2, {2}}, {"rgb8", uint8, 3, {3}}, {"rgba8", uint8, 4, {4}},
    {"r16", uint16, 1, {2}}, {"rg16", uint16, 2, {4}}, {"rgb16", uint16, 3, {6}}, {"rgba16", uint16, 4, {8}},
    {"r16_float", float16, 1, {2}}, {"rg16_float", float16, 2, {4}},
    {"rgb16_float", float16, 3, {6}}, {"rgba16_float", float16, 4, {8}},
    {"r32_float", float32, 1, {4}}, {"rg32_float", float32, 2, {8}},
    {"rgb32_float", float32, 3, {12}}, {"rgba32_float", float32, 4, {16}},
    {"bc1", uint8, 4, {8, 4, 4}}, {"bc2", uint8, 4, {16, 4, 4}}, {"bc3", uint8, 4, {16, 4, 4}},
    {"bc4", uint8, 1, {8, 4, 4}}, {"bc5", uint8, 2, {16, 4, 4}}, {"bc6h", float16, 3, {16, 4, 4}},
    {"bc7", uint8, 4, {16, 4, 4}},
    {"etc2_rgb", uint8, 3, {8, 4, 4}}, {"etc2_rgb_a1", uint8, 4, {8, 4, 4}}, {"etc2_rgba", uint8, 4, {16, 4, 4}},
    {"eac_r", uint16, 1, {8, 4, 4}}, {"eac_rg", uint16, 2, {16, 4, 4}},
    {"astc_4x4", uint8, 4, {16, 4, 4}}, {"astc_5x4", uint8, 4, {16, 5, 4}}, {"astc_5x5", uint8, 4, {16, 5, 5}},
    {"astc_6x5", uint8, 4, {16, 6, 5}}, {"astc_6x6", uint8, 4, {16, 6, 6}}, {"astc_8x5", uint8, 4, {16, 8, 5}},
    {"astc_8x6", uint8, 4, {16, 8, 6}}, {"astc_8x8", uint8, 4, {16, 8, 8}}, {"astc_10x5", uint8, 4, {16, 10, 5}},
    {"astc_10x6", uint8, 4, {16, 10, 6}}, {"astc_10x8", uint8, 4, {16, 10, 8}}, {"astc_10x10", uint8, 4, {16, 10, 10}},
    {"astc_12x10", uint8, 4, {16, 12, 10}}, {"astc_12x12", uint8, 4, {16, 12, 12}}});
// clang-format on
static_assert(formats.size() == static_cast<std::size_t>(TextureFormat::astc_12x12) + 1);

void check_size(Size size) {
  constexpr std::uint32_t longest = 1 << 16;  // more than any device takes
  if (std::min(size.width, size.height) == 0 || std::max(size.width, size.height) > longest) {
    fail(ErrorCode::invalid_argument, "the size is {} x {}, but each side must be from 1 to {}", size.width,
         size.height, longest);
  }
}

/// The index of the first float that has all the bits of its exponent set.
template <class Bits>
std::optional<std::size_t> find_not_finite(std::span<const std::byte> floats, Bits exponent) {
  for (std::size_t index = 0; index < floats.size() / sizeof(Bits); ++index) {
    Bits bits = 0;
    std::memcpy(&bits, &floats[index * sizeof bits], sizeof bits);
    if ((bits & exponent) == exponent) {
      return index;
    }
  }
  return {};
}

}  // namespace

std::span<const FormatInfo> texture_formats() { return formats; }

const FormatInfo& info_of(TextureFormat format) {
  if (static_cast<std::size_t>(format) >= formats.size()) {
    fail(ErrorCode::invalid_argument, "{} is not a TextureFormat", static_cast<int>(format));
  }
  return formats[static_cast<std::size_t>(format)];
}

std::string_view to_string(TextureFormat format) { return info_of(format).name; }

std::uint32_t mip_count(Size size) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height)));
}

Size mip_size(Size size, std::uint32_t level) {
  return level < 32 ? Size{std::max(1U, size.width >> level), std::max(1U, size.height >> level)} : Size{1, 1};
}

std::uint64_t level_bytes(TextureFormat format, Size size) { return info_of(format).block.bytes_in(size); }

void check_texture(const TextureData& data) {
  const FormatInfo& info = info_of(data.format);
  check_size(data.size);
  if (data.levels.empty() || data.levels.size() > mip_count(data.size)) {
    fail(ErrorCode::invalid_argument, "the texture has {} levels, but one of {} x {} has from 1 to {}",
         data.levels.size(), data.size.width, data.size.height, mip_count(data.size));
  }
  for (std::uint32_t level = 0; level < data.levels.size(); ++level) {
    const std::vector<std::byte>& bytes = data.levels[level];
    const Size size = mip_size(data.size, level);
    if (bytes.size() != info.block.bytes_in(size)) {
      fail(ErrorCode::invalid_argument, "levels[{}] has {} bytes, but {} x {} in {} takes {}", level, bytes.size(),
           size.width, size.height, info.name, info.block.bytes_in(size));
    }
    if (is_compressed(data.format) || !is_float(info.scalar)) {
      continue;
    }
    if (const auto bad = info.scalar == float16 ? find_not_finite<std::uint16_t>(bytes, 0x7c00)
                                                : find_not_finite<std::uint32_t>(bytes, 0x7f800000)) {
      fail(ErrorCode::invalid_argument, "the pixel at ({}, {}) of levels[{}] is not finite",
           *bad / info.channels % size.width, *bad / info.channels / size.width, level);
    }
  }
}

std::vector<std::byte> converted_pixels(TextureFormat format, std::span<const std::byte> pixels, Scalar scalar,
                                        bool to_rgba, bool decodes) {
  static constexpr float opaque = 1;
  const FormatInfo& info = info_of(format);
  const std::size_t count = pixels.size() / info.block.bytes;
  const std::size_t stride = (to_rgba ? 4 : info.channels) * size_of(scalar);
  std::vector<std::byte> result(count * stride);
  StridedArray color{pixels.data(), info.scalar, count, info.channels, info.block.bytes};
  if (to_rgba && info.channels < 4) {
    const StridedArray alpha = info.channels == 2
                                   ? StridedArray{&pixels[size_of(info.scalar)], info.scalar, count, 1, color.stride}
                                   : strided(&opaque, count, 0);
    convert("alpha", alpha, {&result[3 * size_of(scalar)], scalar, stride}, Meaning::fraction);
    color.components = 3;
    color.component_stride = info.channels == 3 ? size_of(info.scalar) : 0;
  }
  convert("pixels", color, {result.data(), scalar, stride}, decodes ? Meaning::srgb : Meaning::fraction);
  return result;
}

TextureData copy_image(const StridedImage& image) {
  check_size(image.size);
  const Scalar scalar = image.scalar == float64 ? float32 : image.scalar;
  const auto plain = std::span{formats}.first(static_cast<std::size_t>(TextureFormat::bc1));
  const auto found = std::ranges::find_if(
      plain, [&](const FormatInfo& info) { return info.scalar == scalar && info.channels == image.channels; });
  if (image.data == nullptr || found == plain.end()) {
    fail(ErrorCode::invalid_argument, "the image needs {}",
         image.data == nullptr ? "data" : "1 to 4 channels, and a scalar that is uint8, uint16 or a float");
  }
  TextureData data{static_cast<TextureFormat>(found - plain.begin()), image.size};
  std::vector<std::byte>& pixels = data.levels.emplace_back(found->block.bytes_in(image.size));
  const std::ptrdiff_t pixel_stride = image.pixel_stride.value_or(image.channels * size_of(image.scalar));
  const std::ptrdiff_t row_stride =
      image.row_stride.value_or(pixel_stride * static_cast<std::ptrdiff_t>(image.size.width));
  for (std::size_t y = 0; y < image.size.height; ++y) {
    const std::byte* row = static_cast<const std::byte*>(image.data) + (static_cast<std::ptrdiff_t>(y) * row_stride);
    convert("pixels", {row, image.scalar, image.size.width, image.channels, pixel_stride, image.channel_stride},
            {&pixels[y * image.size.width * found->block.bytes], scalar, found->block.bytes});
  }
  return data;
}

}  // namespace myriad
