#pragma once

#include "formats/file_io.hpp"

namespace myriad::formats::document {

/// A Radiance .hdr from which `read_panorama` gives the panorama, to 8 bits of each pixel's brightest channel.
[[nodiscard]] Bytes radiance_file(const Panorama& panorama);

}  // namespace myriad::formats::document
