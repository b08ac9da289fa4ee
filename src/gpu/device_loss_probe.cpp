// The faults of a wgpu device, which it tells at once.
#include "gpu/device_loss_probe.hpp"

#include "base/fail.hpp"
#include "gpu/context.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {
namespace {

/// Closes the innermost error scope, and returns what it caught after a colon, or nothing.
std::string pop_error(WGPUDevice device) {
  std::string message;
  WGPUPopErrorScopeCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;  // wgpu answers before it returns
  info.userdata1 = &message;
  info.callback = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView text, void* user, void*) {
    if (type != WGPUErrorType_NoError) {
      *static_cast<std::string*>(user) = ": " + from_native(text);
    }
  };
  wgpuDevicePopErrorScope(device, info);
  return message;
}

void open_scopes(WGPUDevice device) {
  wgpuDevicePushErrorScope(device, WGPUErrorFilter_OutOfMemory);
  wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
}

}  // namespace

// A call that must fail tells: on a lost device it says so, or says nothing. The lost callback may be another owner's.
void DeviceLossProbe::take() {
  if (lost_) {
    return;
  }
  WGPUSamplerDescriptor invalid{};
  invalid.lodMinClamp = -1;
  invalid.maxAnisotropy = 1;
  wgpuDevicePushErrorScope(device_.get(), WGPUErrorFilter_Validation);
  const Shared sampler{wgpuDeviceCreateSampler(device_.get(), &invalid)};
  const std::string error = pop_error(device_.get());
  lost_ = error.empty() || error.find("is lost") != std::string::npos;
}

void Context::check_alive() const {
  loss_probe_->take();
  loss_probe_->check();
}

std::uint32_t Context::late_mistakes() const { return 0; }

ErrorScope::ErrorScope(const Context& context) : context_{context} { open_scopes(context.device()); }

ErrorScope::~ErrorScope() {
  pop_error(context_.device());
  pop_error(context_.device());
}

void ErrorScope::check(std::string_view action, std::string_view what) {
  const std::string invalid = pop_error(context_.device());
  const std::string no_room = pop_error(context_.device());
  open_scopes(context_.device());
  context_.check_alive();
  if (!invalid.empty() || !no_room.empty()) {
    // wgpu files most of its failures to allocate under validation.
    const bool is_full = !no_room.empty() || invalid.find("Not enough memory") != std::string::npos;
    fail(is_full ? ErrorCode::out_of_memory : ErrorCode::device, "the GPU could not {}{}{}{}", action,
         what.empty() ? "" : " ", what, no_room.empty() ? invalid : no_room);
  }
}

}  // namespace myriad::gpu
