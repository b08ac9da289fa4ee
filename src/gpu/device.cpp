// Finding an adapter, and making a device on it.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <myriad/webgpu.hpp>

#include "base/fail.hpp"
#include "gpu/context.hpp"
#include "gpu/native.hpp"

namespace myriad {
namespace {

using Parts = gpu::Context::Parts;

AdapterInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo native{};
  wgpuAdapterGetInfo(adapter, &native);
  AdapterInfo info{.name = gpu::from_native(native.device), .driver = gpu::from_native(native.description)};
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

WGPUInstanceBackend backend_mask(Backend backend) {
  switch (backend) {
    case Backend::vulkan:
      return WGPUInstanceBackend_Vulkan;
    case Backend::metal:
      return WGPUInstanceBackend_Metal;
    case Backend::dx12:
      return WGPUInstanceBackend_DX12;
    case Backend::opengl:
      return WGPUInstanceBackend_GL;
    case Backend::browser:
      return WGPUInstanceBackend_BrowserWebGPU;
    case Backend::automatic:
      break;
  }
  return WGPUInstanceBackend_Primary;
}

std::vector<Parts> enumerate(Backend backend, bool validate) {
#ifdef _WIN32
  validate = validate || backend == Backend::automatic || backend == Backend::dx12;  // DX12's indirect draws rely on it
#endif
  WGPUInstanceExtras extras{};
  extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
  extras.backends = backend_mask(backend);
  // Any flag but the default turns off wgpu's own pass over indirect records.
  extras.flags = validate ? WGPUInstanceFlag_Default : WGPUInstanceFlag_DiscardHalLabels;
  WGPUInstanceDescriptor desc{};
  desc.nextInChain = &extras.chain;
  const gpu::Shared instance{wgpuCreateInstance(&desc)};

  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance.get(), nullptr, nullptr));
  if (!adapters.empty()) {
    wgpuInstanceEnumerateAdapters(instance.get(), nullptr, adapters.data());
  }
  std::vector<Parts> found;
  found.reserve(adapters.size());
  for (WGPUAdapter adapter : adapters) {
    found.push_back({.instance = instance, .adapter = gpu::Shared{adapter}, .info = describe(adapter)});
  }
  std::erase_if(found, [](const Parts& parts) {
    return wgpuAdapterHasFeature(parts.adapter.get(), WGPUFeatureName_IndirectFirstInstance) == 0;
  });
  std::ranges::stable_sort(found, {}, [](const Parts& parts) { return parts.info.kind; });
  return found;
}

bool is_named(const AdapterInfo& info, std::size_t index, const std::string& wanted) {
  // One digit is an index; more are part of a name, as in "4090".
  if (wanted.size() == 1 && std::isdigit(static_cast<unsigned char>(wanted[0])) != 0) {
    return wanted == std::to_string(index);
  }
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return wanted.empty() || !std::ranges::search(info.name, wanted, {}, lower, lower).empty();
}

/// OpenGL is slow to start and less able, so it is tried only when asked for, or when there is nothing else.
std::vector<Parts> usable_adapters(const DeviceOptions& options) {
  std::vector<Parts> all = enumerate(options.backend, options.validate);
  if (all.empty() && options.backend == Backend::automatic) {
    all = enumerate(Backend::opengl, options.validate);
  }
  std::vector<Parts> named;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (is_named(all[index].info, index, options.adapter)) {
      named.push_back(std::move(all[index]));
    }
  }
  return named;
}

/// Every limit undefined, which asks for its default.
WGPULimits default_limits() {
  WGPULimits limits;
  std::memset(&limits, 0xff, sizeof limits);
  limits.nextInChain = nullptr;
  return limits;
}

gpu::Shared<WGPUDeviceImpl> request_device(const Parts& parts, const DeviceRequirements& needs) {
  WGPUDeviceDescriptor desc{};
  desc.requiredFeatureCount = needs.features.size();
  desc.requiredFeatures = needs.features.data();
  desc.requiredLimits = &needs.limits;
  // wgpu's own handlers abort. Errors reach callers through error scopes instead.
  desc.uncapturedErrorCallbackInfo.callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView, void*, void*) {};
  desc.deviceLostCallbackInfo.mode = WGPUCallbackMode_AllowSpontaneous;
  desc.deviceLostCallbackInfo.callback = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView, void*, void*) {};

  struct Answer {
    gpu::Shared<WGPUDeviceImpl> device;
    std::string message;
  } answer;
  WGPURequestDeviceCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;  // wgpu answers before it returns
  info.userdata1 = &answer;
  info.callback = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message, void* user, void*) {
    *static_cast<Answer*>(user) = {gpu::Shared{device}, gpu::from_native(message)};
  };
  wgpuAdapterRequestDevice(parts.adapter.get(), &desc, info);
  if (!answer.device) {
    fail(ErrorCode::device, "could not start {}: {}", parts.info.name, answer.message);
  }
  return std::move(answer.device);
}

}  // namespace

std::string_view to_string(Backend backend) {
  constexpr std::array names{"automatic", "vulkan", "metal", "dx12", "opengl", "browser"};
  return names.at(static_cast<std::size_t>(backend));
}

std::string_view to_string(AdapterKind kind) {
  constexpr std::array names{"discrete", "integrated", "other", "software"};
  return names.at(static_cast<std::size_t>(kind));
}

Device Device::create(const DeviceOptions& options) {
  std::vector<Parts> usable = usable_adapters(options);
  if (usable.empty() && !options.adapter.empty()) {
    std::string names;
    for (const AdapterInfo& info : adapters({.backend = options.backend})) {
      names += (names.empty() ? "" : ", ") + info.name;
    }
    fail(ErrorCode::device, "no adapter matches \"{}\" (found: {})", options.adapter, names.empty() ? "none" : names);
  }
  if (usable.empty()) {
    fail(ErrorCode::device,
         "no GPU or software driver was found (back end: {}); Mesa's lavapipe is one that needs no GPU",
         to_string(options.backend));
  }
  Parts& parts = usable.front();
  const DeviceRequirements portable{{WGPUFeatureName_IndirectFirstInstance}, default_limits()};
  parts.portable = options.portable;
  parts.device = request_device(parts, options.portable ? portable : requirements(parts.adapter.get()));
  return Device{std::make_shared<gpu::Context>(std::move(parts))};
}

std::vector<AdapterInfo> Device::adapters(const DeviceOptions& options) {
  std::vector<AdapterInfo> infos;
  for (const Parts& parts : usable_adapters(options)) {
    infos.push_back(parts.info);
  }
  return infos;
}

DeviceRequirements Device::requirements(WGPUAdapter adapter) {
  if (adapter == nullptr) {
    fail(ErrorCode::invalid_argument, "Device::requirements was given no adapter");
  }
  DeviceRequirements needs{{WGPUFeatureName_IndirectFirstInstance}, default_limits()};
  for (const WGPUFeatureName feature :
       {WGPUFeatureName_TimestampQuery, gpu::feature_draw_count, gpu::feature_wireframe}) {
    if (wgpuAdapterHasFeature(adapter, feature) != 0) {
      needs.features.push_back(feature);
    }
  }
  WGPULimits most{};
  wgpuAdapterGetLimits(adapter, &most);
  needs.limits.maxBufferSize = most.maxBufferSize;
  needs.limits.maxStorageBufferBindingSize = most.maxStorageBufferBindingSize;
  needs.limits.maxTextureDimension2D = most.maxTextureDimension2D;
  return needs;
}

Device Device::adopt(WGPUDevice device, WGPUAdapter adapter) {
  if (device == nullptr) {
    fail(ErrorCode::invalid_argument, "Device::adopt was given no device");
  }
  return Device{std::make_shared<gpu::Context>(
      Parts{.adapter = gpu::Shared<WGPUAdapterImpl>::retain(adapter),
            .device = gpu::Shared<WGPUDeviceImpl>::retain(device),
            .info = adapter != nullptr ? describe(adapter) : AdapterInfo{.name = "an adopted device"}})};
}

const AdapterInfo& Device::adapter() const { return gpu::Context::of(*this).info(); }

WGPUDevice Device::native() const { return gpu::Context::of(*this).device(); }

void Device::poll() const {
  gpu::Context& context = gpu::Context::of(*this);
  context.advance();
  context.run_callbacks();
}

void Device::wait() const {
  gpu::Context& context = gpu::Context::of(*this);
  context.wait_idle();
  context.run_callbacks();
}

}  // namespace myriad
