#pragma once

#include <myriad/webgpu.hpp>

#include "gpu/context.hpp"
#include "gpu/native.hpp"

// What each platform's way of getting a device shares.
namespace myriad::gpu {

[[nodiscard]] AdapterInfo describe(WGPUAdapter adapter);
/// WebGPU's default limits, and the one feature that Myriad cannot do without.
[[nodiscard]] DeviceRequirements least_requirements();
/// Refuses an empty one.
void check_callback(const std::function<void(Result<Device>)>& done);

}  // namespace myriad::gpu
