#pragma once

#include <cstddef>
#include <cstdint>
#include <myriad/math.hpp>
#include <string_view>
#include <vector>

namespace myriad {

/// Integers are unsigned, and their highest value stands for 1. Alpha is straight.
/// Those from `bc1` on are compressed blocks, which a device may lack: see `Device::supports`.
enum class TextureFormat : std::uint8_t {
  // clang-format off
  r8, rg8, rgb8, rgba8,
  r16, rg16, rgb16, rgba16,
  r16_float, rg16_float, rgb16_float, rgba16_float,
  r32_float, rg32_float, rgb32_float, rgba32_float,
  bc1, bc2, bc3, bc4, bc5, bc6h, bc7,
  etc2_rgb, etc2_rgb_a1, etc2_rgba, eac_r, eac_rg,
  astc_4x4, astc_5x4, astc_5x5, astc_6x5, astc_6x6, astc_8x5, astc_8x6, astc_8x8,
  astc_10x5, astc_10x6, astc_10x8, astc_10x10, astc_12x10, astc_12x12,
  // clang-format on
};

/// A texture in any format, as a plain value for any thread.
struct TextureData {
  TextureFormat format = TextureFormat::rgba8;
  Size size{};
  /// The full-size image, then any number of its mips. Each has its pixels or blocks row by row from the top left, with
  /// no padding. With no mips, the renderer makes them, unless it holds the texture as compressed blocks.
  std::vector<std::vector<std::byte>> levels{};
  bool operator==(const TextureData&) const = default;
};

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(TextureFormat format);
/// The levels of a whole chain, from this size down to 1x1.
[[nodiscard]] std::uint32_t mip_count(Size size);
/// Each level has half the sides of the one before, rounded down, and at least 1.
[[nodiscard]] Size mip_size(Size size, std::uint32_t level);
/// Of one level of this size. Blocks at its right and bottom edges count whole.
[[nodiscard]] std::uint64_t level_bytes(TextureFormat format, Size size);

}  // namespace myriad
