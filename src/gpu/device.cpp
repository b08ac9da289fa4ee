// The parts of Device that are the same on every platform.
#include <array>
#include <cstring>

#include "base/fail.hpp"
#include "gpu/adapters.hpp"

namespace myriad {
namespace gpu {

AdapterInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo native{};
  wgpuAdapterGetInfo(adapter, &native);
  AdapterInfo info{.name = from_native(native.device), .driver = from_native(native.description)};
  if (info.name.empty()) {  // a browser tells only this much
    info.name = from_native(native.vendor) + " " + from_native(native.architecture);
  }
  constexpr std::array backends{
      std::pair{WGPUBackendType_Vulkan, Backend::vulkan},   std::pair{WGPUBackendType_Metal, Backend::metal},
      std::pair{WGPUBackendType_D3D12, Backend::dx12},      std::pair{WGPUBackendType_OpenGL, Backend::opengl},
      std::pair{WGPUBackendType_OpenGLES, Backend::opengl}, std::pair{WGPUBackendType_WebGPU, Backend::browser}};
  for (const auto& [type, backend] : backends) {
    info.backend = type == native.backendType ? backend : info.backend;
  }
  constexpr std::array kinds{std::pair{WGPUAdapterType_DiscreteGPU, AdapterKind::discrete},
                             std::pair{WGPUAdapterType_IntegratedGPU, AdapterKind::integrated},
                             std::pair{WGPUAdapterType_CPU, AdapterKind::software}};
  for (const auto& [type, kind] : kinds) {
    info.kind = type == native.adapterType ? kind : info.kind;
  }
  wgpuAdapterInfoFreeMembers(native);
  return info;
}

DeviceRequirements least_requirements() {
  DeviceRequirements needs{{WGPUFeatureName_IndirectFirstInstance}};
  std::memset(&needs.limits, 0xff, sizeof needs.limits);  // every limit undefined, which asks for its default
  // If an adapter misses any default, wgpu takes lower ones for all, and this would be 4.
  needs.limits.maxStorageBuffersPerShaderStage = 8;
#ifndef __EMSCRIPTEN__
  needs.limits.nextInChain = nullptr;
#endif
  return needs;
}

void check_callback(const std::function<void(Result<Device>)>& done) {
  if (!done) {
    fail(ErrorCode::invalid_argument, "Device::request was given no callback");
  }
}

}  // namespace gpu

std::string_view to_string(Backend backend) {
  constexpr std::array names{"automatic", "vulkan", "metal", "dx12", "opengl", "browser"};
  return names.at(static_cast<std::size_t>(backend));
}

std::string_view to_string(AdapterKind kind) {
  constexpr std::array names{"discrete", "integrated", "other", "software"};
  return names.at(static_cast<std::size_t>(kind));
}

DeviceRequirements Device::requirements(WGPUAdapter adapter) {
  if (adapter == nullptr) {
    fail(ErrorCode::invalid_argument, "Device::requirements was given no adapter");
  }
  DeviceRequirements needs = gpu::least_requirements();
  for (const WGPUFeatureName feature :
       {WGPUFeatureName_TimestampQuery, WGPUFeatureName_Float32Filterable, WGPUFeatureName_TextureCompressionBC,
        WGPUFeatureName_TextureCompressionETC2, WGPUFeatureName_TextureCompressionASTC, gpu::feature_draw_count,
        gpu::feature_wireframe}) {
    if (wgpuAdapterHasFeature(adapter, feature) != 0) {
      needs.features.push_back(feature);
    }
  }
  WGPULimits most{};
  using namespace gpu;  // where a browser's form of this call is
  wgpuAdapterGetLimits(adapter, &most);
#ifdef __EMSCRIPTEN__  // its header lacks some limits, and has one that browsers refuse
  needs.limits.maxBufferSize = most.maxBufferSize;
  needs.limits.maxStorageBufferBindingSize = most.maxStorageBufferBindingSize;
  needs.limits.maxTextureDimension2D = most.maxTextureDimension2D;
  needs.limits.maxTextureArrayLayers = most.maxTextureArrayLayers;
  needs.limits.maxStorageBuffersPerShaderStage = most.maxStorageBuffersPerShaderStage;
#else
  needs.limits = most;
#endif
  return needs;
}

Device Device::adopt(WGPUDevice device, WGPUAdapter adapter) {
  if (device == nullptr) {
    fail(ErrorCode::invalid_argument, "Device::adopt was given no device");
  }
  return Device{std::make_shared<gpu::Context>(gpu::Context::Parts{
      .adapter = gpu::Shared<WGPUAdapterImpl>::retain(adapter),
      .device = gpu::Shared<WGPUDeviceImpl>::retain(device),
      .info = adapter != nullptr ? gpu::describe(adapter) : AdapterInfo{.name = "an adopted device"}})};
}

const AdapterInfo& Device::adapter() const { return gpu::Context::of(*this).info(); }

bool Device::supports(TextureFormat format) const { return gpu::Context::of(*this).supports(format); }

WGPUDevice Device::native() const { return gpu::Context::of(*this).device(); }

void Device::poll() const {
  const Device kept = *this;  // a callback may destroy this one
  gpu::Context& context = gpu::Context::of(kept);
  context.advance();
  context.run_callbacks();
}

void Device::wait() const {
  const Device kept = *this;
  gpu::Context& context = gpu::Context::of(kept);
  context.wait_idle();
  context.run_callbacks();
}

}  // namespace myriad
