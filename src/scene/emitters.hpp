#pragma once

#include <myriad/particles.hpp>

namespace myriad::detail {

struct Emitter {
  ParticleEmitter desc;
};

}  // namespace myriad::detail
