#include <fmt/format.h>

#include <bit>
#include <myriad/image_files.hpp>

#include "formats/images.hpp"

namespace myriad {

using namespace formats;

namespace {

static_assert(std::endian::native == std::endian::little);

template <class... Values>
void put(Bytes& bytes, const Values&... values) {
  (append(bytes, std::as_bytes(std::span{&values, 1})), ...);
}

void put_name(Bytes& bytes, std::string_view name) {
  append(bytes, bytes_of(name));
  put(bytes, '\0');
}

/// `names` has a letter for each channel, in the order of the alphabet.
Bytes exr_header(Size size, std::string_view names, bool of_floats) {
  Bytes header;
  put(header, 20000630, 2);  // the magic number, and a single part of scan lines
  const auto attribute = [&](std::string_view name, std::string_view type, const auto&... values) {
    put_name(header, name);
    put_name(header, type);
    put(header, static_cast<std::uint32_t>((sizeof values + ...)), values...);
  };
  Bytes channels;
  for (const char name : names) {
    put(channels, name, '\0', of_floats ? 2 : 0, 0, 1, 1);
  }
  put(channels, '\0');
  put_name(header, "channels");
  put_name(header, "chlist");
  put(header, static_cast<std::uint32_t>(channels.size()));
  append(header, channels);
  attribute("compression", "compression", std::uint8_t{3});  // zlib, over sixteen lines
  attribute("dataWindow", "box2i", 0, 0, size.width - 1, size.height - 1);
  attribute("displayWindow", "box2i", 0, 0, size.width - 1, size.height - 1);
  attribute("lineOrder", "lineOrder", std::uint8_t{0});
  attribute("pixelAspectRatio", "float", 1.0F);
  attribute("screenWindowCenter", "v2f", 0.0F, 0.0F);
  attribute("screenWindowWidth", "float", 1.0F);
  put(header, '\0');
  return header;
}

/// The even bytes and then the odd ones, each as its difference from the last. What does not shrink is stored as it is.
Bytes exr_block(Bytes lines) {
  Bytes shuffled(lines.size());
  for (std::size_t index = 0; index < lines.size(); ++index) {
    shuffled[(index / 2) + (index % 2 * (lines.size() / 2))] = lines[index];
  }
  for (std::size_t index = shuffled.size(); index-- > 1;) {
    shuffled[index] =
        static_cast<std::byte>(std::to_integer<int>(shuffled[index]) - std::to_integer<int>(shuffled[index - 1]) + 128);
  }
  Bytes packed = zlib_stream(shuffled);
  return std::move(packed.size() < lines.size() ? packed : lines);
}

/// Each pixel has a word for each name, in the opposite order.
void write_exr(Size size, ByteSpan pixels, std::string_view names, bool of_floats, const std::filesystem::path& file) {
  constexpr std::uint32_t block_lines = 16;
  constexpr std::size_t word = 4;
  Bytes head = exr_header(size, names, of_floats);
  const std::uint64_t first_block =
      head.size() + (sizeof(std::uint64_t) * ((size.height + block_lines - 1) / block_lines));
  Bytes blocks;
  for (std::uint32_t top = 0; top < size.height; top += block_lines) {
    Bytes lines(std::min(block_lines, size.height - top) * names.size() * size.width * word);
    for (std::size_t line = 0; line * size.width * word < lines.size(); ++line) {
      const std::size_t first =
          ((top + (line / names.size())) * size.width * names.size()) + (names.size() - 1 - (line % names.size()));
      for (std::size_t x = 0; x < size.width; ++x) {
        std::memcpy(&lines[((line * size.width) + x) * word], &pixels[(first + (x * names.size())) * word], word);
      }
    }
    const Bytes block = exr_block(std::move(lines));
    put(head, std::uint64_t{first_block + blocks.size()});
    put(blocks, top, static_cast<std::uint32_t>(block.size()));
    append(blocks, block);
  }
  save_file(file, {head, blocks});
}

}  // namespace

void save_png(const ImageOf<std::uint16_t>& image, const std::filesystem::path& file) {
  save_file(file, {encode_png({image.width, image.height}, bytes_to_save(image, file))});
}

void save_jpeg(const Image& image, const std::filesystem::path& file, int quality) {
  if (quality < 1 || quality > 100) {
    fail(ErrorCode::invalid_argument, "a JPEG's quality is from 1 to 100, not {}", quality);
  }
  save_file(file, {encode_jpeg({image.width, image.height}, bytes_to_save(image, file), quality)});
}

template <class Pixel>
void save_npy(const ImageOf<Pixel>& image, const std::filesystem::path& file) {
  constexpr bool of_bytes = std::is_same_v<Pixel, Rgba8>;
  constexpr std::size_t components = of_bytes ? 4 : sizeof(Pixel) / 4;
  constexpr std::string_view of_words = std::is_integral_v<Pixel> ? "<u4" : "<f4";
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", of_bytes ? "|u1" : of_words,
                  image.height, image.width, components > 1 ? fmt::format(", {}", components) : "");
  constexpr std::size_t prefix_bytes = 10;
  text.append(63 - ((prefix_bytes + text.size()) % 64), ' ').push_back('\n');
  Bytes header;
  append(header, bytes_of("\x93NUMPY"));
  put(header, std::uint16_t{1}, static_cast<std::uint16_t>(text.size()));
  save_file(file, {header, bytes_of(text), bytes_to_save(image, file)});
}

template <class Pixel>
void save_exr(const ImageOf<Pixel>& image, const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 4> names{std::is_integral_v<Pixel> ? "Y" : "Z", "GR", "BGR", "ABGR"};
  write_exr({image.width, image.height}, bytes_to_save(image, file), names[(sizeof(Pixel) / 4) - 1],
            !std::is_integral_v<Pixel>, file);
}

template void save_npy(const ImageOf<Rgba8>&, const std::filesystem::path&);
template void save_npy(const ImageOf<std::uint32_t>&, const std::filesystem::path&);
template void save_npy(const ImageOf<float>&, const std::filesystem::path&);
template void save_npy(const ImageOf<Vec2>&, const std::filesystem::path&);
template void save_npy(const ImageOf<Vec3>&, const std::filesystem::path&);
template void save_npy(const ImageOf<Vec4>&, const std::filesystem::path&);
template void save_exr(const ImageOf<std::uint32_t>&, const std::filesystem::path&);
template void save_exr(const ImageOf<float>&, const std::filesystem::path&);
template void save_exr(const ImageOf<Vec2>&, const std::filesystem::path&);
template void save_exr(const ImageOf<Vec3>&, const std::filesystem::path&);
template void save_exr(const ImageOf<Vec4>&, const std::filesystem::path&);

}  // namespace myriad
