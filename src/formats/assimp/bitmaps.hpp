#pragma once

#include "formats/file_io.hpp"

// The two plain image formats that older models come with. As for `decode_png`, with no `pixels` these read only the
// header; with them, there must be room for the size that it gave.
namespace myriad::formats::assimp {

Size decode_tga(ByteSpan bytes, Rgba8* pixels);
Size decode_bmp(ByteSpan bytes, Rgba8* pixels);

}  // namespace myriad::formats::assimp
