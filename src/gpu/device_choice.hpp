#pragma once

#include <myriad/device.hpp>

namespace myriad::gpu {

/// Tries the adapters best first, until one starts and `use` raises no ErrorCode::device on it: with two GPUs, often
/// only one can draw into a window. An adapter that the options name is the only one tried. Not for a browser.
[[nodiscard]] Device first_usable_device(DeviceOptions options, const std::function<void(const Device&)>& use);

}  // namespace myriad::gpu
