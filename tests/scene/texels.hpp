#pragma once

#include <myriad/image.hpp>
#include <myriad/strided.hpp>
#include <span>

// Textures whose every texel is known.
namespace myriad::test {

template <class Number>
std::vector<std::byte> repeated(const std::vector<Number>& numbers, std::size_t times = 1) {
  const auto once = std::as_bytes(std::span{numbers});
  std::vector<std::byte> bytes;
  for (std::size_t done = 0; done < times; ++done) {
    bytes.insert(bytes.end(), once.begin(), once.end());
  }
  return bytes;
}

/// One level, full of one pixel or one block.
template <class Number = std::uint8_t>
TextureData filled(TextureFormat format, Size size, const std::vector<Number>& unit) {
  return {format, size, {repeated(unit, level_bytes(format, size) / std::span{unit}.size_bytes())}};
}

/// A compressed block of one colour, to within 3 of 255 if its channels are 0, 132 or 255.
inline std::vector<std::uint8_t> solid_block(TextureFormat format, Rgba8 color) {
  std::vector<std::uint8_t> block(level_bytes(format, {1, 1}));
  std::size_t bit = 0;
  const auto put = [&](int width, std::initializer_list<int> values) {
    for (const int value : values) {
      for (int place = 0; place < width; ++place, ++bit) {
        block.at(bit / 8) |= ((std::int64_t{value} >> place) & 1) << (bit % 8);
      }
    }
  };
  const auto [r, g, b, a] = color;
  const int rgb565 = (r / 8 << 11) | (g / 4 << 5) | (b / 8);
  const auto channel = [&](int value) { put(32, {value, 0}); };  // the same in BC3, BC4, BC5 and EAC
  using enum TextureFormat;
  if (format == bc2) {
    put(4, {a / 16, a / 16, a / 16, a / 16, a / 16, a / 16, a / 16, a / 16});
    put(4, {a / 16, a / 16, a / 16, a / 16, a / 16, a / 16, a / 16, a / 16});
  } else if (format == bc3 || format == etc2_rgba) {
    channel(a);
  }
  if (format <= bc3) {
    put(16, {rgb565, rgb565});
  } else if (format == bc4 || format == eac_r) {
    channel(r);
  } else if (format == bc5 || format == eac_rg) {
    channel(r);
    channel(g);
  } else if (format == bc6h) {  // mode 11, in which 495 is 1 and 33 more doubles it. Each byte is such a code less 350.
    put(5, {3});
    put(10, {r == 0 ? 0 : r + 350, g == 0 ? 0 : g + 350, b == 0 ? 0 : b + 350});
  } else if (format == bc7) {  // mode 6
    put(7, {64, r / 2, 0, g / 2, 0, b / 2, 0, a / 2, 0});
    put(1, {1});
  } else if (format <= etc2_rgba) {  // differential mode, which adds 2
    put(8, {r & 0xf8, g & 0xf8, b & 0xf8, 2});
  } else {  // a void extent
    put(16, {0xfdfc, 0xffff, 0xffff, 0xffff, r * 257, g * 257, b * 257, a * 257});
  }
  return block;
}

}  // namespace myriad::test
