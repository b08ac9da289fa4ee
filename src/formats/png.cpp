#include <libdeflate.h>
#include <png.h>

#include <array>
#include <csetjmp>
#include <cstring>
#include <memory>

#include "base/fail.hpp"
#include "formats/images.hpp"

// libpng reports errors by longjmp. So each function here that calls setjmp owns nothing: its caller does.
namespace myriad::formats {
namespace {

using Message = std::array<char, 200>;

[[noreturn]] void on_error(png_structp png, png_const_charp text) {
  Message& message = *static_cast<Message*>(png_get_error_ptr(png));
  std::string_view{text}.copy(message.data(), message.size() - 1);
  png_longjmp(png, 1);
}

void on_warning(png_structp /*png*/, png_const_charp /*text*/) {}

struct Decoder {
  ByteSpan rest;
  Message message{};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &message, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }
};

void take_bytes(png_structp png, png_bytep into, std::size_t count) {
  ByteSpan& rest = *static_cast<ByteSpan*>(png_get_io_ptr(png));
  if (count > rest.size()) {
    png_error(png, "the data is cut short");
  }
  std::memcpy(into, rest.data(), count);
  rest = rest.subspan(count);
}

void read_rows(png_structp png, png_infop info, Rgba8* pixels) {
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const std::size_t width = png_get_image_width(png, info);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t y = 0; y < png_get_image_height(png, info); ++y) {
      png_read_row(png, reinterpret_cast<png_bytep>(pixels + (y * width)), nullptr);
    }
  }
  png_read_end(png, nullptr);
}

bool try_decode(Decoder& decoder, Rgba8* pixels) {
  if (setjmp(png_jmpbuf(decoder.png)) != 0) {
    return false;
  }
  png_set_read_fn(decoder.png, &decoder.rest, take_bytes);
  png_set_keep_unknown_chunks(decoder.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips all but pixels, PLTE and tRNS
  png_read_info(decoder.png, decoder.info);
  if (pixels != nullptr) {
    read_rows(decoder.png, decoder.info, pixels);
  }
  return true;
}

std::array<std::byte, 4> big_endian(std::size_t value) {
  return {static_cast<std::byte>(value >> 24U), static_cast<std::byte>(value >> 16U),
          static_cast<std::byte>(value >> 8U), static_cast<std::byte>(value)};
}

void add_chunk(Bytes& file, std::string_view type, ByteSpan data) {
  append(file, big_endian(data.size()));
  const std::size_t start = file.size();
  append(file, bytes_of(type));
  append(file, data);
  append(file, big_endian(libdeflate_crc32(0, &file[start], file.size() - start)));
}

/// Each row as its difference from the one above. Trying all five filters would take several times as long.
Bytes filtered_rows(ByteSpan pixels, std::size_t row_bytes, bool swaps_pairs) {
  const std::size_t height = pixels.size() / row_bytes;
  Bytes rows(pixels.size() + height);
  const Bytes zeros(row_bytes);
  for (std::size_t y = 0; y < height; ++y) {
    std::byte* row = &rows[y * (row_bytes + 1)];
    *row++ = std::byte{PNG_FILTER_VALUE_UP};
    const std::byte* own = &pixels[y * row_bytes];
    const std::byte* above = y > 0 ? own - row_bytes : zeros.data();
    // Eight bytes at a time, with no borrow from one to the next.
    constexpr std::uint64_t high = 0x8080808080808080;
    const auto subtract = [&](std::size_t x, std::size_t count) {
      std::uint64_t one = 0;
      std::uint64_t other = 0;
      std::memcpy(&one, own + x, count);
      std::memcpy(&other, above + x, count);
      one = ((one | high) - (other & ~high)) ^ ((one ^ ~other) & high);
      std::memcpy(row + x, &one, count);
    };
    for (std::size_t x = 0; x + 8 <= row_bytes; x += 8) {
      subtract(x, 8);
    }
    subtract(row_bytes - (row_bytes % 8), row_bytes % 8);
    for (std::size_t x = 0; swaps_pairs && x < row_bytes; x += 2) {
      std::swap(row[x], row[x + 1]);
    }
  }
  return rows;
}

}  // namespace

Size decode_png(ByteSpan bytes, Rgba8* pixels) {
  Decoder decoder{bytes};
  if (decoder.info == nullptr || !try_decode(decoder, pixels)) {
    fail(ErrorCode::bad_file, "cannot decode the PNG: {}", decoder.message.data());
  }
  return {png_get_image_width(decoder.png, decoder.info), png_get_image_height(decoder.png, decoder.info)};
}

Bytes zlib_stream(ByteSpan bytes) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> packer{libdeflate_alloc_compressor(1),
                                                                                        libdeflate_free_compressor};
  if (!packer) {
    throw std::bad_alloc{};
  }
  const std::size_t most = libdeflate_zlib_compress_bound(packer.get(), bytes.size());
  const auto room =
      std::make_unique_for_overwrite<std::byte[]>(most);  // NOLINT(*-avoid-c-arrays): little of it is touched
  return {room.get(),
          room.get() + libdeflate_zlib_compress(packer.get(), bytes.data(), bytes.size(), room.get(), most)};
}

// libpng can only write through zlib, which is slower and leaves the file half as large again.
Bytes encode_png(Size size, ByteSpan pixels) {
  constexpr std::size_t most_in_a_chunk = 1U << 20U;
  if (pixels.empty() || std::max(size.width, size.height) > PNG_USER_WIDTH_MAX) {
    fail(ErrorCode::limit, "cannot encode a {}x{} PNG: a side is from 1 to {} pixels", size.width, size.height,
         PNG_USER_WIDTH_MAX);
  }
  const std::size_t row_bytes = pixels.size() / size.height;
  const bool is_grey = row_bytes < size.width * sizeof(Rgba8);
  Bytes header;
  append(header, big_endian(size.width));
  append(header, big_endian(size.height));
  for (const int field : {is_grey ? 16 : 8, is_grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, 0, 0, 0}) {
    header.push_back(static_cast<std::byte>(field));
  }
  const Bytes stream = zlib_stream(filtered_rows(pixels, row_bytes, is_grey));
  Bytes file;
  file.reserve(stream.size() + (stream.size() / 1024) + 128);
  append(file, bytes_of("\x89PNG\r\n\x1a\n"));
  add_chunk(file, "IHDR", header);
  for (std::size_t done = 0; done < stream.size(); done += most_in_a_chunk) {
    add_chunk(file, "IDAT", ByteSpan{stream}.subspan(done, std::min(most_in_a_chunk, stream.size() - done)));
  }
  add_chunk(file, "IEND", {});
  return file;
}

}  // namespace myriad::formats
