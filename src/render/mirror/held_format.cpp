#include "render/mirror/held_format.hpp"

#include "math/scalars.hpp"

namespace myriad::render {
namespace {

/// WebGPU has no fractions of 16 bits. A float keeps them all, and a half is enough for colours and for EAC's 11 bits.
Scalar held_scalar(TextureFormat format, bool srgb, bool filters_float32) {
  const Scalar given = info_of(format).scalar;
  if (given == Scalar::uint8 || given == Scalar::float16) {
    return given;
  }
  const bool half_suffices = given == Scalar::uint16 && (srgb || is_compressed(format));
  return filters_float32 && !half_suffices ? Scalar::float32 : Scalar::float16;
}

}  // namespace

// Colours always get four channels, since only those can be filtered as sRGB. Blocks are unpacked for that, and where
// they do not tile the image, which WebGPU demands.
HeldFormat::HeldFormat(const detail::TextureShape& shape, bool for_colors, bool filters_float32)
    : srgb{for_colors},
      scalar{held_scalar(shape.format, srgb, filters_float32)},
      is_rgba{srgb || info_of(shape.format).channels > 2},
      desc{.size = shape.size(), .mips = shape.levels},
      makes_mips{shape.levels == 1} {
  const FormatInfo& info = info_of(shape.format);
  if (is_compressed(shape.format) && info.block.whole(desc.size) == desc.size && (!srgb || info.channels > 2)) {
    desc.format = gpu::compressed_format(shape.format, srgb);
    makes_mips = false;
    return;
  }
  using enum gpu::Format;
  const std::array formats{std::array{r8, rg8, srgb ? rgba8_srgb : rgba8},
                           std::array{r16_float, rg16_float, rgba16_float},
                           std::array{r32_float, rg32_float, rgba32_float}};
  desc.format = formats.at(size_of(scalar) / 2).at(is_rgba ? 2 : info.channels - 1);
  desc.mips = makes_mips ? mip_count(desc.size) : shape.levels;
}

std::span<const std::byte> HeldFormat::texels(TextureFormat format, std::span<const std::byte> pixels,
                                              std::vector<std::byte>& storage) const {
  const FormatInfo& info = info_of(format);
  if (is_compressed(desc.format) || (info.scalar == scalar && (!is_rgba || info.channels == 4))) {
    return pixels;
  }
  const bool decodes = srgb && info.scalar == Scalar::uint16;
  return storage = converted_pixels(format, pixels, scalar, is_rgba, decodes);
}

}  // namespace myriad::render
