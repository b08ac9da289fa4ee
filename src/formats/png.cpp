#include <png.h>
#include <zlib.h>

#include <array>
#include <csetjmp>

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

struct Encoder {
  Bytes bytes{};
  Message message{};
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &message, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  ~Encoder() { png_destroy_write_struct(&png, &info); }
};

void take_bytes(png_structp png, png_bytep into, std::size_t count) {
  ByteSpan& rest = *static_cast<ByteSpan*>(png_get_io_ptr(png));
  if (count > rest.size()) {
    png_error(png, "the data is cut short");
  }
  std::memcpy(into, rest.data(), count);
  rest = rest.subspan(count);
}

void put_bytes(png_structp png, png_bytep from, std::size_t count) {
  Bytes& bytes = *static_cast<Bytes*>(png_get_io_ptr(png));
  if (count > bytes.capacity() - bytes.size()) {
    png_error(png, "the output outgrew its bound");  // growing could throw through libpng
  }
  append(bytes, std::as_bytes(std::span{from, count}));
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

/// Of RGBA bytes, or else of 16-bit grey.
void write_rows(png_structp png, png_infop info, Size size, ByteSpan pixels) {
  const std::size_t row_bytes = pixels.size() / size.height;
  const bool is_grey = row_bytes < size.width * sizeof(Rgba8);
  png_set_IHDR(png, info, size.width, size.height, is_grey ? 16 : 8,
               is_grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  // libpng's defaults try five filters on each row and search for long matches, which takes several times as long.
  png_set_filter(png, 0, PNG_FILTER_UP);
  png_set_compression_level(png, Z_BEST_SPEED);
  png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, info);
  png_set_swap(png);
  for (std::size_t y = 0; y < size.height; ++y) {
    png_write_row(png, reinterpret_cast<png_const_bytep>(&pixels[y * row_bytes]));
  }
  png_write_end(png, nullptr);
}

bool try_encode(Encoder& encoder, Size size, ByteSpan pixels) {
  if (setjmp(png_jmpbuf(encoder.png)) != 0) {
    return false;
  }
  png_set_write_fn(encoder.png, &encoder.bytes, put_bytes, [](png_structp) {});
  write_rows(encoder.png, encoder.info, size, pixels);
  return true;
}

}  // namespace

Size decode_png(ByteSpan bytes, Rgba8* pixels) {
  Decoder decoder{bytes};
  if (decoder.info == nullptr || !try_decode(decoder, pixels)) {
    fail(ErrorCode::bad_file, "cannot decode the PNG: {}", decoder.message.data());
  }
  return {png_get_image_width(decoder.png, decoder.info), png_get_image_height(decoder.png, decoder.info)};
}

Bytes encode_png(Size size, ByteSpan pixels) {
  Encoder encoder;
  encoder.bytes.reserve(pixels.size() + (pixels.size() / 4) + size.height + 1024);  // more than noise takes
  if (encoder.info == nullptr || !try_encode(encoder, size, pixels)) {
    fail(ErrorCode::limit, "cannot encode a {}x{} PNG: {}", size.width, size.height, encoder.message.data());
  }
  return std::move(encoder.bytes);
}

}  // namespace myriad::formats
