#pragma once

#include <cstdlib>
#include <myriad/device.hpp>

namespace myriad::gpu {

/// The anisotropic filter of Mesa's older software drivers gives wrong colours: 22.3 does, and 26.2 does not. It is
/// taken to be sound from 25 on.
[[nodiscard]] inline bool filters_anisotropically(const AdapterInfo& adapter) {
  constexpr std::string_view mesa = "Mesa ";
  const std::size_t at = adapter.driver.find(mesa);
  return adapter.name.find("llvmpipe") == std::string::npos || at == std::string::npos ||
         std::strtol(&adapter.driver[at + mesa.size()], nullptr, 10) >= 25;
}

}  // namespace myriad::gpu
