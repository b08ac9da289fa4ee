#pragma once

#ifdef __EMSCRIPTEN__
#include "gpu/browser/device_loss_probe.hpp"
#else

#include <string_view>

#include "gpu/resources.hpp"

namespace myriad::gpu {

/// Knows whether a device is lost. Most calls on a lost device fail with no error, and some abort.
class DeviceLossProbe {
 public:
  explicit DeviceLossProbe(Shared<WGPUDeviceImpl> device) : device_{std::move(device)} {}

  /// Asks the device, which takes a few microseconds.
  void take();
  /// When it was last asked.
  [[nodiscard]] bool lost() const { return lost_; }
  /// Raises ErrorCode::device_lost if it was.
  void check() const;

  // For errors that come late, as a browser's do.
  void note_source(std::string_view /*wgsl*/) {}
  void note_shader(const Shader& /*shader*/) {}

 private:
  Shared<WGPUDeviceImpl> device_;
  bool lost_ = false;
};

}  // namespace myriad::gpu

#endif
