#pragma once

#include "gpu/resources.hpp"

namespace myriad::gpu {

/// Knows whether a device is lost. Most calls on a lost device fail with no error, and some abort.
class Pulse {
 public:
  explicit Pulse(Shared<WGPUDeviceImpl> device) : device_{std::move(device)} {}

  /// Asks the device, which takes a few microseconds.
  void take();
  /// When it was last asked.
  [[nodiscard]] bool lost() const { return lost_; }
  /// Raises ErrorCode::device_lost if it was.
  void check() const;

 private:
  Shared<WGPUDeviceImpl> device_;
  bool lost_ = false;
};

}  // namespace myriad::gpu
