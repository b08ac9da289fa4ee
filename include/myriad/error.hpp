#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace myriad {

enum class ErrorCode : std::uint8_t {
  invalid_argument,  ///< A value that the call cannot take, or an object that was moved from.
  stale_handle,      ///< A handle that is empty, removed, or of another scene.
  io,                ///< A file that cannot be read or written.
  bad_file,          ///< A file that breaks its format's rules.
  unsupported,       ///< Valid input that needs something Myriad lacks.
  limit,             ///< More than Myriad, the device or your `ReadLimits` can hold.
  device,            ///< No GPU or window, or the GPU reported a fault.
  device_lost,       ///< The device is gone for good. Scenes are whole: draw them with a new Device and Renderer.
  out_of_memory,     ///< The GPU has no room for what was asked.
  cancelled,         ///< Your progress callback asked to stop.
};

/// The one exception type. Its message names the cause and the place.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error{message}, code_{code} {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace myriad
