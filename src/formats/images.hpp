#pragma once

#include "formats/file_io.hpp"

namespace myriad::formats {

/// The media type that the bytes' signature gives, for the kinds of image that models hold; else empty.
[[nodiscard]] std::string_view image_media_type(ByteSpan bytes);

/// From the header alone. Refuses what `read_image` would not allocate.
[[nodiscard]] Size image_size(ByteSpan bytes);

// With no `pixels` these read only the header. With them, there must be room for the size that it gave.
Size decode_png(ByteSpan bytes, Rgba8* pixels);
Size decode_jpeg(ByteSpan bytes, Rgba8* pixels);

[[nodiscard]] Bytes encode_png(Size size, ByteSpan rgba);

}  // namespace myriad::formats
