#pragma once

#include <cstddef>
#include <cstdint>
#include <myriad/math.hpp>
#include <vector>

namespace myriad {

/// Four bytes with straight alpha.
struct Rgba8 {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 0;
  bool operator==(const Rgba8&) const = default;
};

/// Pixels row by row from the top left, with no padding. A plain value, for any thread.
template <class Pixel>
struct ImageOf {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<Pixel> pixels{};

  [[nodiscard]] static ImageOf filled(Size size, Pixel value = {}) {
    return {size.width, size.height, std::vector<Pixel>(std::size_t{size.width} * size.height, value)};
  }
  [[nodiscard]] bool empty() const { return pixels.empty(); }
  [[nodiscard]] Pixel& at(std::uint32_t x, std::uint32_t y) { return pixels[(std::size_t{y} * width) + x]; }
  [[nodiscard]] const Pixel& at(std::uint32_t x, std::uint32_t y) const { return pixels[(std::size_t{y} * width) + x]; }
  bool operator==(const ImageOf&) const = default;
};

using Image = ImageOf<Rgba8>;

}  // namespace myriad
