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

[[nodiscard]] WGPUTextureFormat to_native(Format format);
/// Format::none for one that Myriad does not use, or that is compressed.
[[nodiscard]] Format from_native(WGPUTextureFormat native);

}  // namespace myriad::gpu
