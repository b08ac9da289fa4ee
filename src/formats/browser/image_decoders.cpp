// PNG, JPEG and WebP by the browser's decoder. Only their headers are read here: the size must be known before anything
// is allocated, and the orientation tag must go, as the browser would obey it.
#include <array>

#include "base/fail.hpp"
#include "formats/images.hpp"
#include "geometry/browser/script.hpp"

namespace myriad::formats {
namespace {

class Encoded {
 public:
  Encoded(ByteSpan bytes, const char* format) : bytes_{bytes}, format_{format} {}

  [[nodiscard]] std::uint32_t big_endian(std::size_t at, std::size_t count) const {
    std::uint32_t value = 0;
    for (const std::byte byte : range(at, count)) {
      value = (value << 8U) | std::to_integer<std::uint32_t>(byte);
    }
    return value;
  }
  [[nodiscard]] std::uint32_t little_endian(std::size_t at, std::size_t count) const {
    std::uint32_t value = 0;
    std::memcpy(&value, range(at, count).data(), count);
    return value;
  }
  [[nodiscard]] std::string_view tag(std::size_t at) const { return as_text(range(at, 4)); }
  [[nodiscard]] ByteSpan range(std::size_t at, std::uint64_t count) const {
    if (at + count > bytes_.size()) {
      damaged();
    }
    return bytes_.subspan(at, static_cast<std::size_t>(count));
  }
  [[noreturn]] void damaged() const {
    fail(ErrorCode::bad_file, "cannot decode the {}: its header is damaged or cut short", format_);
  }

  /// The browser gets `other` in place of these bytes. Calls go from the front to the back.
  void replace(std::size_t at, std::size_t count, ByteSpan other = {}) {
    parts_.insert(parts_.end(), {bytes_.subspan(passed_, at - passed_), other});
    passed_ = at + count;
  }

  /// The pixels stay blank in a run of the task that only starts the decoding, and goes on to start the next image's.
  Size decode(Size size, Rgba8* pixels) {
    if (size.width == 0 || size.height == 0) {
      damaged();
    }
    if (pixels != nullptr) {
      parts_.front() = browser::part_of(pixels, std::size_t{size.width} * size.height);
      parts_.push_back(bytes_.subspan(passed_));
      std::ignore = browser::try_host("image", parts_, ErrorCode::bad_file);
    }
    return size;
  }

 private:
  ByteSpan bytes_;
  const char* format_;
  std::vector<ByteSpan> parts_{ByteSpan{}};
  std::size_t passed_ = 0;
};

}  // namespace

Size decode_png(ByteSpan bytes, Rgba8* pixels) {
  constexpr std::uint64_t chunk_frame = 12;  // a length, a tag and a checksum
  Encoded file{bytes, "PNG"};
  if (file.tag(12) != "IHDR") {
    file.damaged();
  }
  for (std::size_t at = 8; file.tag(at + 4) != "IDAT";) {
    const std::size_t size = file.range(at, chunk_frame + file.big_endian(at, 4)).size();
    if (file.tag(at + 4) == "eXIf") {
      file.replace(at, size);
    }
    at += size;
  }
  return file.decode({file.big_endian(16, 4), file.big_endian(20, 4)}, pixels);
}

Size decode_jpeg(ByteSpan bytes, Rgba8* pixels) {
  constexpr std::uint32_t exif = 0xffe1;
  constexpr std::uint32_t scan = 0xffda;
  Encoded file{bytes, "JPEG"};
  Size size{};
  for (std::size_t at = 2; file.big_endian(at, 2) != scan;) {
    const std::uint32_t marker = file.big_endian(at, 2);
    if (marker < 0xffc0 || marker == 0xffff) {
      ++at;  // padding, or stray bytes
      continue;
    }
    const std::size_t length = file.range(at, 2 + file.big_endian(at + 2, 2)).size();
    if (marker == exif) {
      file.replace(at, length);
    } else if (marker <= 0xffcf && marker != 0xffc4 && marker != 0xffc8 && marker != 0xffcc) {  // a frame's start
      size = {file.big_endian(at + 7, 2), file.big_endian(at + 5, 2)};
    }
    at += length;
  }
  return file.decode(size, pixels);
}

Size decode_webp(ByteSpan bytes, Rgba8* pixels) {
  constexpr std::uint32_t side_bits = 0x3fff;
  Encoded file{bytes, "WebP"};
  if (file.tag(12) == "VP8 ") {
    return file.decode({file.little_endian(26, 2) & side_bits, file.little_endian(28, 2) & side_bits}, pixels);
  }
  if (file.tag(12) == "VP8L") {
    const std::uint32_t sides = file.little_endian(21, 4);
    return file.decode({(sides & side_bits) + 1, ((sides >> 14U) & side_bits) + 1}, pixels);
  }
  if (file.tag(12) != "VP8X") {
    file.damaged();
  }
  constexpr std::byte animated{2};
  constexpr std::byte has_exif{8};
  const std::array flags{file.range(20, 1).front() & ~has_exif};
  if ((flags[0] & animated) == animated) {
    fail(ErrorCode::unsupported, "the WebP is animated; save one frame of it");
  }
  file.replace(20, 1, flags);
  return file.decode({file.little_endian(24, 3) + 1, file.little_endian(27, 3) + 1}, pixels);
}

}  // namespace myriad::formats
