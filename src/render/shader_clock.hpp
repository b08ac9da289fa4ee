#pragma once

#include <cstdint>
#include <string_view>

namespace myriad::render {

/// Clock in clock.wgsl: a time that keeps its precision as it grows.
struct ShaderClock {
  std::uint32_t seconds = 0;  ///< It wraps.
  float fraction = 0;

  [[nodiscard]] static ShaderClock at(double time);
};

/// Whether a user's WGSL changes with the scene's time.
[[nodiscard]] bool reads_clock(std::string_view wgsl);

}  // namespace myriad::render
