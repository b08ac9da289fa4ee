#pragma once

#include "base/fail.hpp"
#include "formats/file_io.hpp"

namespace myriad::formats {

/// The media type that the bytes' signature gives, for the kinds of image that models and panoramas come in; else
/// empty.
[[nodiscard]] std::string_view image_media_type(ByteSpan bytes);

/// Refuses a size that is past the limits, or too large for the file to hold.
void check_pixel_count(Size size, ByteSpan file, std::size_t pixel_size, const ReadLimits& limits);

/// From the header alone. Refuses what `read_image` would not allocate.
[[nodiscard]] Size image_size(ByteSpan bytes, const ReadLimits& limits = {});

// With no `pixels` these read only the header. With them, there must be room for the size that it gave.
Size decode_png(ByteSpan bytes, Rgba8* pixels);
Size decode_jpeg(ByteSpan bytes, Rgba8* pixels);
Size decode_webp(ByteSpan bytes, Rgba8* pixels);

[[nodiscard]] HdrImage decode_radiance(ByteSpan bytes, const ReadLimits& limits = {});

/// Returns `decode(the file's bytes)`, and puts the file's name before the message of its error.
template <class Decode>
[[nodiscard]] auto decode_file(const std::filesystem::path& file, const ReadLimits& limits, Decode decode) {
  const Bytes bytes = read_file(file, limits.bytes);
  try {
    return decode(bytes);
  } catch (const Error& error) {
    throw Error{error.code(), utf8(file) + ": " + error.what()};
  }
}

/// Pixels of four bytes are RGBA, and those of two 16-bit grey.
[[nodiscard]] Bytes encode_png(Size size, ByteSpan pixels);
[[nodiscard]] Bytes zlib_stream(ByteSpan bytes);
[[nodiscard]] Bytes encode_jpeg(Size size, ByteSpan rgba, int quality);

template <class Pixel>
[[nodiscard]] ByteSpan bytes_to_save(const ImageOf<Pixel>& image, const std::filesystem::path& file) {
  if (image.empty() || image.pixels.size() != std::uint64_t{image.width} * image.height) {
    fail(ErrorCode::invalid_argument, "cannot save {}: the image is {}x{} and has {} pixels", utf8(file), image.width,
         image.height, image.pixels.size());
  }
  return std::as_bytes(std::span{image.pixels});
}

}  // namespace myriad::formats
