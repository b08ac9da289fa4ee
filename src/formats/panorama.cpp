#include <algorithm>

#include "base/fail.hpp"
#include "formats/images.hpp"

namespace myriad {
namespace formats {
namespace {

struct Cell {
  std::uint32_t column = 0;
  std::uint32_t row = 0;
  bool upside_down = false;
};

struct CubeLayout {
  Size cells;
  std::array<Cell, 6> faces;  ///< +X, -X, +Y, -Y, +Z, -Z.
};

constexpr std::array<CubeLayout, 4> cube_layouts{{{{6, 1}, {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}}},
                                                  {{1, 6}, {{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}}},
                                                  {{4, 3}, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}}},
                                                  {{3, 4}, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3, true}}}}}};

/// A cube map's axes are left-handed. So that the picture reads the right way round from inside, the cube is mirrored
/// in X, as three.js does.
template <class Pixel>
std::array<ImageOf<Pixel>, 6> faces_of(const ImageOf<Pixel>& image, const CubeLayout& layout) {
  const std::uint32_t side = image.width / layout.cells.width;
  std::array<ImageOf<Pixel>, 6> faces;
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const Cell cell = layout.faces[index];
    ImageOf<Pixel>& face = faces[index] = ImageOf<Pixel>::filled({side, side});
    for (std::uint32_t y = 0; y < side; ++y) {
      std::ranges::reverse_copy(std::span{&image.at(cell.column * side, (cell.row * side) + y), side}, &face.at(0, y));
    }
    if (cell.upside_down) {
      std::ranges::reverse(face.pixels);
    }
  }
  std::swap(faces[0], faces[1]);
  return faces;
}

template <class Pixel>
Panorama panorama_of(ImageOf<Pixel> image) {  // NOLINT(performance-unnecessary-value-param): an HdrImage is moved
  if (image.height == image.width / 2 || image.height == (image.width + 1) / 2) {
    return Panorama::equirectangular(std::move(image));
  }
  for (const CubeLayout& layout : cube_layouts) {
    const std::uint32_t side = image.width / layout.cells.width;
    if (image.width == side * layout.cells.width && image.height == side * layout.cells.height) {
      return Panorama::cube(faces_of(image, layout));
    }
  }
  fail(ErrorCode::unsupported,
       "the image is {}x{}, but a panorama is 2:1 (equirectangular), 6:1 or 1:6 (a strip of cube faces), or 4:3 or 3:4 "
       "(a cross of them)",
       image.width, image.height);
}

}  // namespace
}  // namespace formats

Panorama read_panorama(std::span<const std::byte> bytes, const ReadLimits& limits) {
  const std::string_view type = formats::image_media_type(bytes);
  if (type == "image/vnd.radiance") {
    return formats::within_memory("", [&] { return formats::panorama_of(formats::decode_radiance(bytes, limits)); });
  }
  if (type != "image/png" && type != "image/jpeg" && type != "image/webp") {
    fail(type.empty() ? ErrorCode::bad_file : ErrorCode::unsupported,
         "a panorama must be a Radiance .hdr, a PNG, a JPEG or a WebP, and this is {}",
         type.empty() ? "none of them" : type);
  }
  formats::check_pixel_count(formats::image_size(bytes, limits), bytes, sizeof(Rgba8) + sizeof(Vec3), limits);
  return formats::within_memory("", [&] { return formats::panorama_of(read_image(bytes, limits)); });
}

Panorama read_panorama(const std::filesystem::path& file, const ReadLimits& limits) {
  return formats::decode_file(file, limits, [&](formats::ByteSpan bytes) { return read_panorama(bytes, limits); });
}

}  // namespace myriad
