#pragma once

#include <myriad/strided.hpp>
#include <span>

// What each TextureFormat holds, and its pixels as other types.
namespace myriad {

/// The least that a format stores: a compressed block, or one pixel.
struct TexelBlock {
  std::uint8_t bytes = 0;
  std::uint8_t width = 1;
  std::uint8_t height = 1;

  /// How many cover an image, across and down.
  [[nodiscard]] Size count_in(Size size) const {
    return {(size.width + width - 1) / width, (size.height + height - 1) / height};
  }
  /// Rounded up to whole blocks.
  [[nodiscard]] Size whole(Size size) const { return {count_in(size).width * width, count_in(size).height * height}; }
  [[nodiscard]] std::uint64_t bytes_in(Size size) const {
    return std::uint64_t{count_in(size).width} * count_in(size).height * bytes;
  }
};

struct FormatInfo {
  const char* name;
  Scalar scalar;  ///< For compressed blocks, the type that holds what they decode to.
  std::uint8_t channels;
  TexelBlock block;
};

/// In the order of TextureFormat.
[[nodiscard]] std::span<const FormatInfo> texture_formats();
/// Raises an error for a value that is no format.
[[nodiscard]] const FormatInfo& info_of(TextureFormat format);
[[nodiscard]] constexpr bool is_compressed(TextureFormat format) { return format >= TextureFormat::bc1; }

/// Raises `invalid_argument` with what is wrong.
void check_texture(const TextureData& data);

/// Uncompressed pixels as numbers of another type. With `to_rgba` each gets four channels, where one is grey and two
/// are grey and alpha. With `decodes`, their colours go from sRGB to linear.
[[nodiscard]] std::vector<std::byte> converted_pixels(TextureFormat format, std::span<const std::byte> pixels,
                                                      Scalar scalar, bool to_rgba, bool decodes = false);

}  // namespace myriad
