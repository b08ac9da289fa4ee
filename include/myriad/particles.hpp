#pragma once

namespace myriad {

struct ParticleEmitter {};

}  // namespace myriad
