#include <fmt/format.h>

#include <myriad/error.hpp>

#include "commands.hpp"

namespace myriad::cli {

void list_devices(const DeviceOptions& options) {
  const std::vector<AdapterInfo> adapters = Device::adapters(options);
  if (adapters.empty()) {
    throw Error{ErrorCode::device, "no GPU or software driver fits"};
  }
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    const AdapterInfo& adapter = adapters[index];
    // --adapter takes an index into the full list, so a filtered list is printed without numbers.
    const std::string number = options.adapter.empty() ? fmt::format("{}  ", index) : "";
    fmt::print("{}{}  ({}, {}{}{}){}\n", number, adapter.name, to_string(adapter.backend), to_string(adapter.kind),
               adapter.driver.empty() ? "" : ", ", adapter.driver, index == 0 ? "  <- would be used" : "");
  }
}

}  // namespace myriad::cli
