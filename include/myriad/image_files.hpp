#pragma once

#include <filesystem>
#include <myriad/image.hpp>

// Saving a capture's channels, beside `save_png` and `save_pfm` in files.hpp. Any thread may call these. A saved file
// appears whole, or the old one stays.
namespace myriad {

/// As 16-bit grey.
void save_png(const ImageOf<std::uint16_t>& image, const std::filesystem::path& file);
/// Without its alpha. `quality` is 1 to 100.
void save_jpeg(const Image& image, const std::filesystem::path& file, int quality = 92);

/// A NumPy array of shape (height, width), or (height, width, components). `Pixel` is Rgba8, std::uint32_t, float,
/// Vec2, Vec3 or Vec4.
template <class Pixel>
void save_npy(const ImageOf<Pixel>& image, const std::filesystem::path& file);

/// OpenEXR, without loss. `Pixel` is float, for the channel Z; std::uint32_t, for Y; or Vec2, Vec3 or Vec4, for R, G, B
/// and A.
template <class Pixel>
void save_exr(const ImageOf<Pixel>& image, const std::filesystem::path& file);

}  // namespace myriad
