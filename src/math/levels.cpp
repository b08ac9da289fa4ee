#include <myriad/levels.hpp>

namespace myriad {

int select_level(float distance, std::span<const float> limits, int current, float hysteresis) {
  int level = 0;
  int finer = 0;  // The level that this limit ends.
  for (const float limit : limits) {
    const float band = finer++ >= current ? 1 + hysteresis : 1 - hysteresis;
    level += distance > limit * (current < 0 ? 1 : band) ? 1 : 0;
  }
  return level;
}

}  // namespace myriad
