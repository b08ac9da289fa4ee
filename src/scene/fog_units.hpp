#pragma once

#include <myriad/surroundings.hpp>

namespace myriad::detail {

/// The same fog, where each length is `scale` times the number.
[[nodiscard]] inline Fog converted(const Fog& fog, double scale) {
  const auto unit = static_cast<float>(scale);
  return {fog.color, fog.mode, fog.density / unit, fog.start * unit, fog.end * unit};
}

}  // namespace myriad::detail
