#pragma once

#include <webgpu.h>

#include <myriad/device.hpp>
#include <vector>

namespace myriad {

/// Merge these with your own when you request a device for `Device::adopt`. Only the feature indirect-first-instance
/// is a must; the rest make Myriad faster, or let it hold more.
struct DeviceRequirements {
  std::vector<WGPUFeatureName> features{};
  WGPULimits limits{};
};

}  // namespace myriad
