#include <webp/decode.h>

#include "base/fail.hpp"
#include "formats/images.hpp"

namespace myriad::formats {

Size decode_webp(ByteSpan bytes, Rgba8* pixels) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures header{};
  if (WebPGetFeatures(data, bytes.size(), &header) != VP8_STATUS_OK) {
    fail(ErrorCode::bad_file, "cannot decode the WebP: its header is damaged or cut short");
  }
  if (header.has_animation != 0) {
    fail(ErrorCode::unsupported, "the WebP is animated; save one frame of it");
  }
  const Size size{static_cast<std::uint32_t>(header.width), static_cast<std::uint32_t>(header.height)};
  const std::size_t row = size.width * sizeof(Rgba8);
  if (pixels != nullptr && WebPDecodeRGBAInto(data, bytes.size(), reinterpret_cast<std::uint8_t*>(pixels),
                                              row * size.height, static_cast<int>(row)) == nullptr) {
    fail(ErrorCode::bad_file, "cannot decode the WebP: the data is damaged or cut short");
  }
  return size;
}

}  // namespace myriad::formats
