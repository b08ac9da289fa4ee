#include <cmath>

#include "target.hpp"

namespace myriad::fuzz {
namespace {

using namespace std::string_literals;

formats::Bytes picture(const std::string& format, const std::string& size, const std::string& line, int lines) {
  formats::Bytes bytes;
  formats::append(bytes, formats::bytes_of("#?RADIANCE\nFORMAT=32-bit_rle_" + format + "\n\n" + size + '\n'));
  for (int count = 0; count < lines; ++count) {
    formats::append(bytes, formats::bytes_of(line));
  }
  return bytes;
}

}  // namespace

std::vector<formats::Bytes> seeds() {
  const std::string pixel = "\x80\x40\x20\x82";
  const std::string old_runs = pixel + "\1\1\1\3";
  const std::string new_runs = "\2\2\0\x08"s + "\x88\x80" + "\x08" + "abcdefgh" + "\x84\1\x84\2" + "\x88\x81";
  return {picture("rgbe", "-Y 1 +X 2", pixel, 2),    picture("rgbe", "+Y 6 -X 1", pixel, 6),
          picture("xyze", "+X 6 -Y 1", pixel, 6),    picture("rgbe", "-Y 3 +X 4", old_runs, 3),
          picture("rgbe", "-X 3 +Y 4", old_runs, 3), picture("rgbe", "-Y 4 +X 8", new_runs, 4)};
}

void exercise(formats::ByteSpan bytes) {
  if (!formats::as_text(bytes).starts_with("#")) {
    return;  // PNG and the like are their libraries' to fuzz
  }
  const Panorama panorama = read_panorama(bytes, limits);
  for (const HdrImage& image : panorama.images()) {
    require(image.pixels.size() == std::size_t{image.width} * image.height, "an image has all its pixels");
    for (const Vec3& value : image.pixels) {
      require(std::isfinite(value.r) && std::isfinite(value.g) && std::isfinite(value.b), "radiance is finite");
    }
  }
}

}  // namespace myriad::fuzz
