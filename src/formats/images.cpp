#include "formats/images.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/huge_pages.hpp"

namespace myriad {
namespace formats {
namespace {

/// Deflate packs at best 1032 to 1, and a pixel takes at least a bit. A JPEG needs more. A WebP of one colour
/// takes some thirty bytes, whatever its size.
constexpr std::uint64_t max_pixels_per_byte = std::uint64_t{1032} * 8;

Size decode(ByteSpan bytes, Rgba8* pixels) {
  const std::string_view type = image_media_type(bytes);
  if (type == "image/png") {
    return decode_png(bytes, pixels);
  }
  if (type == "image/jpeg") {
    return decode_jpeg(bytes, pixels);
  }
  if (type == "image/webp") {
    return decode_webp(bytes, pixels);
  }
  if (type.empty()) {
    fail(ErrorCode::bad_file, "not a PNG, JPEG or WebP image");
  }
  fail(ErrorCode::unsupported, "the image is {}, and only PNG, JPEG and WebP can be read; convert it with {}", type,
       type == "image/ktx2" ? "KTX-Software: ktx extract --transcode rgba8 IN OUT.png"
                            : "ImageMagick: magick IN OUT.png");
}

template <class Pixel>
void save_as_rgba(const ImageOf<Pixel>& image, const std::filesystem::path& file) {
  static_assert(sizeof(Pixel) == 4);
  save_file(file, {encode_png({image.width, image.height}, bytes_to_save(image, file))});
}

}  // namespace

std::string_view image_media_type(ByteSpan bytes) {
  struct Signature {
    std::size_t offset;
    std::string_view text;
    std::string_view type;
  };
  static constexpr Signature signatures[]{{0, "\x89PNG", "image/png"},     {0, "\xff\xd8\xff", "image/jpeg"},
                                          {8, "WEBP", "image/webp"},       {4, "ftypavif", "image/avif"},
                                          {0, "\xabKTX 20", "image/ktx2"}, {0, "DDS ", "image/vnd-ms.dds"},
                                          {0, "#?", "image/vnd.radiance"}, {0, "v/1\x01", "image/x-exr"},
                                          {0, "GIF8", "image/gif"},        {0, "II*", "image/tiff"},
                                          {0, "BM", "image/bmp"}};
  for (const Signature& signature : signatures) {
    if (as_text(bytes).substr(std::min(signature.offset, bytes.size())).starts_with(signature.text)) {
      return signature.type;
    }
  }
  return {};
}

void check_pixel_count(Size size, ByteSpan file, std::size_t pixel_size, const ReadLimits& limits) {
  const std::uint64_t pixels = std::uint64_t{size.width} * size.height;
  if (pixels > limits.pixels) {
    fail(ErrorCode::limit, "the image is {}x{}, past the limit of {} pixels (ReadLimits::pixels)", size.width,
         size.height, limits.pixels);
  }
  if (pixels > limits.bytes / pixel_size) {
    fail(ErrorCode::limit, "the image is {}x{}, past the limit of {} bytes (ReadLimits::bytes)", size.width,
         size.height, limits.bytes);
  }
  if (pixels / max_pixels_per_byte > file.size() && image_media_type(file) != "image/webp") {
    fail(ErrorCode::bad_file, "{} bytes are too few for an image of {}x{}", file.size(), size.width, size.height);
  }
}

Size image_size(ByteSpan bytes, const ReadLimits& limits) {
  const Size size = decode(bytes, nullptr);
  check_pixel_count(size, bytes, sizeof(Rgba8), limits);
  return size;
}

}  // namespace formats

Image read_image(std::span<const std::byte> bytes, const ReadLimits& limits) {
  const Size size = formats::image_size(bytes, limits);
  const std::size_t count = std::size_t{size.width} * size.height;
  Image image{size.width, size.height};
  // Faulting in small pages is a quarter of the time to decode.
  formats::within_memory("", [&] { reserve_in_huge_pages(image.pixels, count); });
  image.pixels.resize(count);
  formats::decode(bytes, image.pixels.data());
  return image;
}

Image read_image(const std::filesystem::path& file, const ReadLimits& limits) {
  return formats::decode_file(file, limits, [&](formats::ByteSpan bytes) { return read_image(bytes, limits); });
}

void save_png(const Image& image, const std::filesystem::path& file) { formats::save_as_rgba(image, file); }

void save_png(const ImageOf<std::uint32_t>& image, const std::filesystem::path& file) {
  formats::save_as_rgba(image, file);
}

void save_pfm(const ImageOf<float>& image, const std::filesystem::path& file) {
  const formats::ByteSpan top_down = formats::bytes_to_save(image, file);
  const std::size_t row = image.width * sizeof(float);
  formats::Bytes bottom_up(top_down.size());
  for (std::size_t y = 0; y < image.height; ++y) {
    std::memcpy(&bottom_up[(image.height - 1 - y) * row], &top_down[y * row], row);
  }
  // A negative scale means little-endian.
  const std::string header = "Pf\n" + std::to_string(image.width) + ' ' + std::to_string(image.height) + "\n-1.0\n";
  formats::save_file(file, {formats::bytes_of(header), bottom_up});
}

}  // namespace myriad
