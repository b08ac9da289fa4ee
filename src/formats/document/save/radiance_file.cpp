#include "formats/document/save/radiance_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/document/record.hpp"

namespace myriad::formats::document {
namespace {

void append_rgbe(Bytes& bytes, const Vec3& radiance) {
  int exponent = 0;
  const float brightest = std::min(std::max({radiance.r, radiance.g, radiance.b}), 1e38F);
  std::frexp(brightest, &exponent);
  const auto mantissa = [&](float value) {
    return static_cast<std::byte>(static_cast<int>(std::min(std::round(std::ldexp(value, 8 - exponent)), 255.0F)));
  };
  const std::array pixel{mantissa(radiance.r), mantissa(radiance.g), mantissa(radiance.b),
                         static_cast<std::byte>(exponent + 128)};
  append(bytes, brightest < 1e-32F ? std::array<std::byte, 4>{} : pixel);
}

}  // namespace

Bytes radiance_file(const Panorama& panorama) {
  const Panorama stored = mirrored(panorama);
  const std::span<const HdrImage> images = stored.images();
  const HdrImage& first = images.front();
  // An equirectangular file is known by its shape, so any other is stretched to that.
  const std::uint32_t height = images.size() == 1 ? std::max(first.height, (first.width + 1) / 2) : first.height;
  const std::uint32_t width = images.size() == 1 ? 2 * height : first.width;
  Bytes bytes;
  append(bytes,
         bytes_of(fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", height, width * images.size())));
  for (std::uint64_t y = 0; y < height; ++y) {
    for (const HdrImage& image : images) {
      for (std::uint64_t x = 0; x < width; ++x) {
        append_rgbe(bytes, image.at(static_cast<std::uint32_t>(x * image.width / width),
                                    static_cast<std::uint32_t>(y * image.height / height)));
      }
    }
  }
  return bytes;
}

}  // namespace myriad::formats::document
