#pragma once

#include <string>
#include <string_view>

#include "gpu/resources.hpp"

#ifdef __EMSCRIPTEN__
#include "gpu/browser/webgpu_shim.hpp"
#else
#include <webgpu.h>
#include <wgpu.h>

#define MYRIAD_ADD_REFERENCE(Name) wgpu##Name##AddRef

namespace myriad::gpu {

/// A string for a descriptor. Both it and its text must outlive that.
class Text {
 public:
  explicit Text(std::string_view text) : text_{text} {}
  [[nodiscard]] WGPUStringView get() const { return {text_.data(), text_.size()}; }

 private:
  std::string_view text_;
};

[[nodiscard]] inline std::string from_native(WGPUStringView text) {
  if (text.data == nullptr) {
    return {};
  }
  return text.length == WGPU_STRLEN ? std::string{text.data} : std::string{text.data, text.length};
}

}  // namespace myriad::gpu
#endif

// Conversions to and from WebGPU's types, for this folder's sources alone.
namespace myriad::gpu {

inline constexpr auto feature_draw_count = static_cast<WGPUFeatureName>(WGPUNativeFeature_MultiDrawIndirectCount);
inline constexpr auto feature_wireframe = static_cast<WGPUFeatureName>(WGPUNativeFeature_PolygonModeLine);

[[nodiscard]] inline WGPUTextureFormat to_native(Format format) {
  switch (format) {
    case Format::rgba8:
      return WGPUTextureFormat_RGBA8Unorm;
    case Format::rgba8_srgb:
      return WGPUTextureFormat_RGBA8UnormSrgb;
    case Format::bgra8:
      return WGPUTextureFormat_BGRA8Unorm;
    case Format::bgra8_srgb:
      return WGPUTextureFormat_BGRA8UnormSrgb;
    case Format::rgb10a2:
      return WGPUTextureFormat_RGB10A2Unorm;
    case Format::rgba16_float:
      return WGPUTextureFormat_RGBA16Float;
    case Format::r8:
      return WGPUTextureFormat_R8Unorm;
    case Format::r16_float:
      return WGPUTextureFormat_R16Float;
    case Format::rg16_float:
      return WGPUTextureFormat_RG16Float;
    case Format::r32_float:
      return WGPUTextureFormat_R32Float;
    case Format::rgba32_uint:
      return WGPUTextureFormat_RGBA32Uint;
    case Format::depth16:
      return WGPUTextureFormat_Depth16Unorm;
    case Format::depth24:
      return WGPUTextureFormat_Depth24Plus;
    case Format::depth24_stencil8:
      return WGPUTextureFormat_Depth24PlusStencil8;
    case Format::depth32:
      return WGPUTextureFormat_Depth32Float;
    case Format::depth32_stencil8:
      return WGPUTextureFormat_Depth32FloatStencil8;
    case Format::none:
      break;
  }
  return WGPUTextureFormat_Undefined;
}

/// Format::none for one that Myriad does not use.
[[nodiscard]] inline Format from_native(WGPUTextureFormat native) {
  for (auto value = std::uint8_t{1}; value <= static_cast<std::uint8_t>(Format::depth32_stencil8); ++value) {
    if (to_native(Format{value}) == native) {
      return Format{value};
    }
  }
  return Format::none;
}

}  // namespace myriad::gpu
