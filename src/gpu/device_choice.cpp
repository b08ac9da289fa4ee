#include "gpu/device_choice.hpp"

#include <algorithm>
#include <myriad/error.hpp>

namespace myriad::gpu {

Device first_usable_device(DeviceOptions options, const std::function<void(const Device&)>& use) {
  constexpr std::size_t most = 10;  // an index has one digit
  std::size_t count = 1;
  std::string faults;
  for (std::size_t index = 0; index < count; options.adapter = std::to_string(++index)) {
    try {
      Device device = Device::create(options);
      use(device);
      return device;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::device) {
        throw;
      }
      faults += (faults.empty() ? "" : "; ") + std::string{error.what()};
    }
    if (options.adapter.empty()) {
      count = std::min(Device::adapters(options).size(), most);
    }
  }
  throw Error{ErrorCode::device, faults};
}

}  // namespace myriad::gpu
