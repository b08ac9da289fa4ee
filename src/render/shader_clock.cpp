#include "render/shader_clock.hpp"

#include <cmath>

#include "gpu/user_wgsl.hpp"

namespace myriad::render {

ShaderClock ShaderClock::at(double time) {
  const double whole = std::floor(time);
  return {static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(whole, 0x1p32))),
          static_cast<float>(time - whole)};
}

bool reads_clock(std::string_view wgsl) {
  return gpu::mentions(wgsl, "time") || gpu::mentions(wgsl, "time_phase") || gpu::mentions(wgsl, "time_since");
}

}  // namespace myriad::render
