// Finding one of wgpu's adapters, and making a device on it.
#include "gpu/adapters.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/fail.hpp"

namespace myriad {
namespace {

using Parts = gpu::Context::Parts;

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
    found.push_back({.instance = instance, .adapter = gpu::Shared{adapter}, .info = gpu::describe(adapter)});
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
  parts.portable = options.portable;
  parts.device =
      request_device(parts, options.portable ? gpu::least_requirements() : requirements(parts.adapter.get()));
  return Device{std::make_shared<gpu::Context>(std::move(parts))};
}

void Device::request(
    const DeviceOptions& options,
    std::function<void(Result<Device>)> done) {  // NOLINT(performance-unnecessary-value-param): a browser keeps it
  gpu::check_callback(done);
  std::optional<Result<Device>> outcome;
  try {
    outcome.emplace(create(options));
  } catch (const Error& error) {
    outcome.emplace(error);
  }
  done(std::move(*outcome));
}

std::vector<AdapterInfo> Device::adapters(const DeviceOptions& options) {
  std::vector<AdapterInfo> infos;
  for (const Parts& parts : usable_adapters(options)) {
    infos.push_back(parts.info);
  }
  return infos;
}

}  // namespace myriad
