// Asking the browser for a device.
#include "gpu/adapters.hpp"

#include <emscripten/eventloop.h>

#include <array>

#include "base/fail.hpp"

extern "C" {
int myriad_gpu_absence();
bool myriad_gpu_is_software(WGPUAdapter adapter);
}

namespace myriad {
namespace {

struct Request {
  bool portable;
  gpu::Context::Parts parts;
  /// Gets no parts after a failure.
  std::function<void(gpu::Context::Parts*, const std::string& failure)> done;
};

void take_device(WGPURequestDeviceStatus /*status*/, WGPUDevice device, const char* message, void* user) {
  const std::unique_ptr<Request> request{static_cast<Request*>(user)};
  request->parts.device = gpu::Shared{device};
  request->done(device != nullptr ? &request->parts : nullptr,
                "could not start " + request->parts.info.name + ": " + gpu::from_native(message));
}

const char* why_no_adapter() {
  constexpr std::array reasons{
      "WebGPU is not available: the browser has turned it off, or does not support this GPU",
      "WebGPU is not available: this browser does not have it",
      "WebGPU is not available: browsers offer it only to pages from https:// or from localhost"};
  return reasons.at(static_cast<std::size_t>(myriad_gpu_absence()));
}

void take_adapter(WGPURequestAdapterStatus /*status*/, WGPUAdapter adapter, const char* /*message*/, void* user) {
  std::unique_ptr<Request> request{static_cast<Request*>(user)};
  if (adapter == nullptr) {
    request->done(nullptr, why_no_adapter());
    return;
  }
  request->parts.adapter = gpu::Shared{adapter};
  AdapterInfo& info = request->parts.info = gpu::describe(adapter);
  info.kind = myriad_gpu_is_software(adapter) ? AdapterKind::software : info.kind;
  if (wgpuAdapterHasFeature(adapter, WGPUFeatureName_IndirectFirstInstance) == 0) {
    request->done(nullptr, "WebGPU on " + info.name + " lacks the feature indirect-first-instance");
    return;
  }
  const DeviceRequirements needs = request->portable ? gpu::least_requirements() : Device::requirements(adapter);
  WGPURequiredLimits limits{};
  limits.limits = needs.limits;
  WGPUDeviceDescriptor desc{};
  desc.requiredFeatureCount = needs.features.size();
  desc.requiredFeatures = needs.features.data();
  desc.requiredLimits = &limits;
  wgpuAdapterRequestDevice(adapter, &desc, take_device, request.release());
}

}  // namespace

Device Device::create(const DeviceOptions& /*options*/) {
  fail(ErrorCode::unsupported, "a browser cannot wait for a device; use Device::request, or myriad::run");
}

std::vector<AdapterInfo> Device::adapters(const DeviceOptions& /*options*/) { return {}; }

void Device::request(const DeviceOptions& options, std::function<void(Result<Device>)> done) {
  gpu::check_callback(done);
  auto request = std::make_unique<Request>(options.portable);
  request->parts.instance = gpu::Shared{wgpuCreateInstance(nullptr)};
  request->done = [callback = std::move(done)](gpu::Context::Parts* parts, const std::string& failure) {
    callback(parts != nullptr ? Result<Device>{Device{std::make_shared<gpu::Context>(std::move(*parts))}}
                              : Result<Device>{Error{ErrorCode::device, failure}});
  };
  // Emscripten answers at once where there is no WebGPU at all, and callers are promised a later call.
  const auto ask = [](void* user) {
    if (myriad_gpu_absence() != 0) {
      take_adapter(WGPURequestAdapterStatus_Unavailable, nullptr, nullptr, user);
      return;
    }
    WGPURequestAdapterOptions wanted{};
    wanted.powerPreference = WGPUPowerPreference_HighPerformance;
    wgpuInstanceRequestAdapter(static_cast<Request*>(user)->parts.instance.get(), &wanted, take_adapter, user);
  };
  emscripten_set_timeout(ask, 0, request.release());
}

}  // namespace myriad
