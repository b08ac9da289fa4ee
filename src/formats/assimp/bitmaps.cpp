#include "formats/assimp/bitmaps.hpp"

#include <algorithm>

#include "formats/assimp/cursor.hpp"

namespace myriad::formats::assimp {
namespace {

using Masks = std::array<std::uint32_t, 4>;

Masks usual_masks(unsigned bits) {
  return bits <= 16 ? Masks{0x7c00, 0x3e0, 0x1f, 0} : Masks{0xff0000, 0xff00, 0xff, bits == 32 ? 0xff000000 : 0};
}

std::uint32_t number_in(std::string_view bytes) {
  std::uint32_t number = 0;
  for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
    number |= std::uint32_t{static_cast<unsigned char>(bytes[byte])} << (8 * byte);
  }
  return number;
}

Rgba8 unpacked(std::uint32_t value, const Masks& masks) {
  const auto channel = [&](std::uint32_t mask) {
    if (mask == 0) {
      return std::uint8_t{255};
    }
    const std::uint64_t most = mask >> std::countr_zero(mask);
    const std::uint64_t own = (value & mask) >> std::countr_zero(mask);
    return static_cast<std::uint8_t>(most == 255 ? own : ((own * 255) + (most / 2)) / most);
  };
  return {channel(masks[0]), channel(masks[1]), channel(masks[2]), channel(masks[3])};
}

/// Any index of a byte has an entry.
std::vector<Rgba8> take_palette(Cursor& file, std::size_t first, std::size_t count, std::size_t size, Masks masks) {
  std::vector<Rgba8> palette(std::max<std::size_t>(first + count, 256), {0, 0, 0, 255});
  for (std::size_t entry = 0; entry < count; ++entry) {
    palette[first + entry] = unpacked(number_in(file.text(size)), masks);
  }
  return palette;
}

/// Many programs leave a fourth byte at 0, and mean nothing by it.
void ignore_blank_alpha(std::span<Rgba8> pixels) {
  if (std::ranges::all_of(pixels, [](Rgba8 pixel) { return pixel.a == 0; })) {
    std::ranges::for_each(pixels, [](Rgba8& pixel) { pixel.a = 255; });
  }
}

void flip_rows(std::span<Rgba8> pixels, Size size) {
  for (std::size_t y = 0; y < size.height / 2; ++y) {
    std::ranges::swap_ranges(pixels.subspan(y * size.width, size.width),
                             pixels.subspan((size.height - 1 - y) * size.width, size.width));
  }
}

}  // namespace

Size decode_tga(ByteSpan bytes, Rgba8* pixels) {
  Cursor file{as_text(bytes), "TGA image"};
  const auto [id_size, has_palette, type] = file.take<std::array<std::uint8_t, 3>>();
  const auto [first_entry, entries] = file.take<std::array<std::uint16_t, 2>>();
  const auto entry_bits = file.take<std::uint8_t>();
  const auto [left, bottom, width, height] = file.take<std::array<std::uint16_t, 4>>();
  const auto [bits, layout] = file.take<std::array<std::uint8_t, 2>>();
  const bool in_runs = (type & 8U) != 0;
  const bool paletted = (type & ~8U) == 1;
  const bool grey = (type & ~8U) == 3;
  const bool known = paletted ? bits == 8 : (grey ? bits == 8 || bits == 16 : (type & ~8U) == 2 && bits >= 15);
  if (!known || bits > 32 || entry_bits > 32 || width == 0 || height == 0) {
    fail(ErrorCode::bad_file, "not a TGA image of a known kind");
  }
  const std::size_t size = (bits + 7U) / 8;
  const std::size_t count = std::size_t{width} * height;
  Cursor{file}.skip(in_runs ? count / 128 * (size + 1) : std::uint64_t{count} * size);
  if (pixels == nullptr) {
    return {width, height};
  }
  file.skip(id_size);
  const std::vector<Rgba8> palette =
      take_palette(file, first_entry, has_palette != 0 ? entries : 0, (entry_bits + 7U) / 8, usual_masks(entry_bits));
  const Masks masks = grey ? Masks{0xff, 0xff, 0xff, bits == 16 ? 0xff00U : 0} : usual_masks(bits);
  const std::span<Rgba8> all{pixels, count};
  for (std::size_t done = 0; done < count;) {
    const unsigned packet = in_runs ? file.take<std::uint8_t>() : 0;
    const std::size_t length = std::min<std::size_t>(in_runs ? (packet & 127U) + 1 : count, count - done);
    for (std::size_t own = 0; own < length; ++own, ++done) {
      if (packet >= 128 && own > 0) {
        all[done] = all[done - 1];
      } else {
        const std::uint32_t value = number_in(file.text(size));
        all[done] = paletted ? palette[value] : unpacked(value, masks);
      }
    }
  }
  const bool from_right = (layout & 0x10U) != 0;
  if (from_right) {
    std::ranges::reverse(all);  // which also flips the rows
  }
  if (((layout & 0x20U) == 0) != from_right) {
    flip_rows(all, {width, height});
  }
  ignore_blank_alpha(all);
  return {width, height};
}

Size decode_bmp(ByteSpan bytes, Rgba8* pixels) {
  constexpr std::uint32_t with_masks = 3;
  Cursor file{as_text(bytes), "BMP image", 10};
  const auto [start, header_size] = file.take<std::array<std::uint32_t, 2>>();
  const auto [width, height] = file.take<std::array<std::int32_t, 2>>();
  const auto [planes, bits] = file.take<std::array<std::uint16_t, 2>>();
  const auto [packing, length, across, down, entries, important] = file.take<std::array<std::uint32_t, 6>>();
  const bool known_depth = bits == 24 || (std::has_single_bit(bits) && bits <= 32);
  if (header_size < 40 || (packing != 0 && packing != with_masks) || !known_depth || width <= 0 || height == 0) {
    fail(ErrorCode::unsupported, "only uncompressed Windows BMP images can be read");
  }
  const Size size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(std::abs(std::int64_t{height}))};
  const std::uint64_t stride = ((std::uint64_t{size.width} * bits) + 31) / 32 * 4;
  const std::string_view rows = Cursor{as_text(bytes), "BMP image", start}.text(stride * size.height);
  if (pixels == nullptr) {
    return size;
  }
  Masks masks = usual_masks(bits);
  if (packing == with_masks) {
    const auto [red, green, blue] = file.take<std::array<std::uint32_t, 3>>();
    masks = {red, green, blue, header_size >= 56 ? file.take<std::uint32_t>() : 0};
  }
  Cursor table{as_text(bytes), "BMP image", std::uint64_t{14} + header_size};
  const std::uint32_t most = bits <= 8 ? 1U << bits : 0;
  const std::vector<Rgba8> palette =
      take_palette(table, 0, entries == 0 ? most : std::min(entries, most), 4, usual_masks(24));
  const std::span<Rgba8> all{pixels, std::size_t{size.width} * size.height};
  for (std::size_t y = 0; y < size.height; ++y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      const auto at = static_cast<std::size_t>((y * stride) + (x * bits / 8));
      const std::uint32_t value = number_in(rows.substr(at, (bits + 7U) / 8));
      all[(y * size.width) + x] =
          bits <= 8 ? palette[(value >> (8 - bits - (x * bits % 8))) & (most - 1)] : unpacked(value, masks);
    }
  }
  if (height > 0) {
    flip_rows(all, size);
  }
  ignore_blank_alpha(all);
  return size;
}

}  // namespace myriad::formats::assimp
