#include <algorithm>

#include "gpu/context.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {
namespace {

struct PlainFormat {
  WGPUTextureFormat native;
  std::uint8_t bytes;
};

/// In the order of Format.
constexpr auto plain_formats = std::to_array<PlainFormat>({
    // clang-format off
    {WGPUTextureFormat_Undefined, 4}, {WGPUTextureFormat_RGBA8Unorm, 4}, {WGPUTextureFormat_RGBA8UnormSrgb, 4},
    {WGPUTextureFormat_BGRA8Unorm, 4}, {WGPUTextureFormat_BGRA8UnormSrgb, 4}, {WGPUTextureFormat_RGB10A2Unorm, 4},
    {WGPUTextureFormat_RGBA16Float, 8}, {WGPUTextureFormat_R8Unorm, 1}, {WGPUTextureFormat_R16Float, 2},
    {WGPUTextureFormat_RG16Float, 4}, {WGPUTextureFormat_R32Float, 4}, {WGPUTextureFormat_RGBA32Uint, 16},
    {WGPUTextureFormat_Depth16Unorm, 2}, {WGPUTextureFormat_Depth24Plus, 4}, {WGPUTextureFormat_Depth24PlusStencil8, 4},
    {WGPUTextureFormat_Depth32Float, 4}, {WGPUTextureFormat_Depth32FloatStencil8, 4},
    {WGPUTextureFormat_RG8Unorm, 2}, {WGPUTextureFormat_RG32Float, 8}, {WGPUTextureFormat_RGBA32Float, 16},
    // clang-format on
});

constexpr int first_compressed = static_cast<int>(Format::first_compressed);
constexpr int bc1 = static_cast<int>(TextureFormat::bc1);
static_assert(plain_formats.size() == first_compressed);
static_assert(WGPUTextureFormat_ASTC12x12Unorm - WGPUTextureFormat_BC1RGBAUnorm ==
              2 * (static_cast<int>(TextureFormat::astc_12x12) - bc1));

}  // namespace

Format compressed_format(TextureFormat format, bool srgb) {
  const bool has_srgb = info_of(format).scalar == Scalar::uint8 && info_of(format).channels > 2;
  return static_cast<Format>(first_compressed + (2 * (static_cast<int>(format) - bc1)) + (srgb && has_srgb ? 1 : 0));
}

TexelBlock block_of(Format format) {
  const int index = static_cast<int>(format);
  return is_compressed(format) ? info_of(static_cast<TextureFormat>(bc1 + ((index - first_compressed) / 2))).block
                               : TexelBlock{plain_formats.at(index).bytes};
}

WGPUTextureFormat to_native(Format format) {
  const int index = static_cast<int>(format);
  return is_compressed(format)
             ? static_cast<WGPUTextureFormat>(WGPUTextureFormat_BC1RGBAUnorm + index - first_compressed)
             : plain_formats.at(index).native;
}

Format from_native(WGPUTextureFormat native) {
  const auto index = std::ranges::find(plain_formats, native, &PlainFormat::native) - plain_formats.begin();
  return index < first_compressed ? static_cast<Format>(index) : Format::none;
}

bool Context::supports(TextureFormat format) const {
  const auto has = [&](WGPUFeatureName feature) { return wgpuDeviceHasFeature(device(), feature) != 0; };
  if (format >= TextureFormat::astc_4x4) {
    return format <= TextureFormat::astc_12x12 && has(WGPUFeatureName_TextureCompressionASTC);
  }
  if (format >= TextureFormat::etc2_rgb) {
    return has(WGPUFeatureName_TextureCompressionETC2);
  }
  return !myriad::is_compressed(format) || has(WGPUFeatureName_TextureCompressionBC);
}

}  // namespace myriad::gpu
