#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace myriad::cli {

// The same as the three.js driver's.
inline constexpr std::uint32_t warm_up_frames = 30;
inline constexpr double warm_up_seconds = 3;
inline constexpr double timed_seconds = 10;
inline constexpr std::uint32_t fewest_frames = 4;

inline double now() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

inline double rounded(double value) { return std::round(value * 1e4) / 1e4; }

template <class Work>
double seconds_of(const Work& work) {
  const double start = now();
  work();
  return now() - start;
}

}  // namespace myriad::cli
