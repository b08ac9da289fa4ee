#pragma once

#include <webgpu.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/fail.hpp"

// What this folder uses of today's webgpu.h and of wgpu.h, on the older header of Emscripten 4.0.9.

// In gpu.js.
extern "C" {
void myriad_gpu_own_buffer(WGPUBuffer buffer);
void myriad_gpu_own_texture(WGPUTexture texture);
void myriad_gpu_view_holds(WGPUTextureView view, WGPUTexture texture);
void myriad_gpu_group_holds(WGPUBindGroup group, WGPUBuffer buffer, WGPUTextureView view);
WGPUSampler myriad_gpu_create_sampler(WGPUDevice device, const WGPUSamplerDescriptor* desc, int anisotropy);
void myriad_gpu_draw_records(WGPURenderPassEncoder pass, WGPUBuffer records, double offset, std::uint32_t count);
}

namespace myriad::gpu {

// These hide the header's enumerations, since sets of flags have types of their own there.
using WGPUBufferUsage = WGPUBufferUsageFlags;
using WGPUShaderStage = WGPUShaderStageFlags;
using WGPUTextureUsage = WGPUTextureUsageFlags;

using WGPUShaderSourceWGSL = WGPUShaderModuleWGSLDescriptor;
using WGPUTexelCopyBufferInfo = WGPUImageCopyBuffer;
using WGPUTexelCopyTextureInfo = WGPUImageCopyTexture;
inline constexpr WGPUSType WGPUSType_ShaderSourceWGSL = WGPUSType_ShaderModuleWGSLDescriptor;
inline constexpr WGPUBool WGPUOptionalBool_False = 0;
inline constexpr WGPUBool WGPUOptionalBool_True = 1;

/// A string for a descriptor, which it must outlive.
class Text {
 public:
  explicit Text(std::string_view text) : text_{text} {}
  [[nodiscard]] const char* get() const { return text_.c_str(); }

 private:
  std::string text_;
};

[[nodiscard]] inline std::string from_native(const char* text) { return text != nullptr ? text : ""; }

inline void wgpuAdapterGetLimits(WGPUAdapter adapter, WGPULimits* limits) {
  WGPUSupportedLimits supported{};
  ::wgpuAdapterGetLimits(adapter, &supported);
  *limits = supported.limits;
}

inline void wgpuDeviceGetLimits(WGPUDevice device, WGPULimits* limits) {
  WGPUSupportedLimits supported{};
  ::wgpuDeviceGetLimits(device, &supported);
  *limits = supported.limits;
}

inline float wgpuQueueGetTimestampPeriod(WGPUQueue /*queue*/) { return 1; }

inline void wgpuRenderPassEncoderMultiDrawIndexedIndirect(WGPURenderPassEncoder pass, WGPUBuffer records,
                                                          std::uint64_t offset, std::uint32_t count) {
  myriad_gpu_draw_records(pass, records, static_cast<double>(offset), count);
}

// No browser has these two features, so nothing reaches the rest of this group.
inline constexpr WGPUFeatureName WGPUNativeFeature_MultiDrawIndirectCount = WGPUFeatureName_Undefined;
inline constexpr WGPUFeatureName WGPUNativeFeature_PolygonModeLine = WGPUFeatureName_Undefined;
inline constexpr WGPUSType WGPUSType_PrimitiveStateExtras = WGPUSType_Invalid;
inline constexpr int WGPUPolygonMode_Line = 0;
struct WGPUPrimitiveStateExtras {
  WGPUChainedStruct chain;
  int polygonMode;
};
inline void wgpuRenderPassEncoderMultiDrawIndirectCount(auto... /*arguments*/) {
  fail(ErrorCode::unsupported, "a browser cannot take a count of draws from the GPU");
}
inline void wgpuRenderPassEncoderMultiDrawIndexedIndirectCount(auto... arguments) {
  wgpuRenderPassEncoderMultiDrawIndirectCount(arguments...);
}

// Emscripten leaves released objects to the garbage collector, which does not feel the weight of GPU memory.
// Those that are made through these are destroyed once nothing holds them.
inline WGPUBuffer create_owned(WGPUDevice device, const WGPUBufferDescriptor* desc) {
  WGPUBuffer buffer = wgpuDeviceCreateBuffer(device, desc);
  myriad_gpu_own_buffer(buffer);
  return buffer;
}

inline WGPUTexture create_owned(WGPUDevice device, const WGPUTextureDescriptor* desc) {
  WGPUTexture texture = wgpuDeviceCreateTexture(device, desc);
  myriad_gpu_own_texture(texture);
  return texture;
}

inline WGPUTextureView create_holding(WGPUTexture texture, const WGPUTextureViewDescriptor* desc) {
  WGPUTextureView view = wgpuTextureCreateView(texture, desc);
  myriad_gpu_view_holds(view, texture);
  return view;
}

inline WGPUBindGroup create_holding(WGPUDevice device, const WGPUBindGroupDescriptor* desc) {
  WGPUBindGroup group = wgpuDeviceCreateBindGroup(device, desc);
  for (const WGPUBindGroupEntry& entry : std::span{desc->entries, desc->entryCount}) {
    myriad_gpu_group_holds(group, entry.buffer, entry.textureView);
  }
  return group;
}

/// Emscripten's own call drops the anisotropy.
inline WGPUSampler create_whole_sampler(WGPUDevice device, const WGPUSamplerDescriptor* desc) {
  return myriad_gpu_create_sampler(device, desc, desc->maxAnisotropy);
}

}  // namespace myriad::gpu

#define wgpuDeviceCreateBindGroup create_holding
#define wgpuDeviceCreateBuffer create_owned
#define wgpuDeviceCreateSampler create_whole_sampler
#define wgpuDeviceCreateTexture create_owned
#define wgpuTextureCreateView create_holding

#define MYRIAD_ADD_REFERENCE(Name) wgpu##Name##Reference
