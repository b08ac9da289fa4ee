#pragma once

#include <cmath>
#include <myriad/files.hpp>

#include "base/fail.hpp"

namespace myriad::formats {

/// Tells the caller how far the job is, and raises ErrorCode::cancelled if they want it stopped.
inline void report(const OnProgress& on_progress, double done) {
  if (on_progress && !on_progress(done)) {
    fail(ErrorCode::cancelled, "cancelled");
  }
}

/// For a step that takes the job from `from` to `to`, and reports its own progress from 0 to 1.
[[nodiscard]] inline OnProgress part_of(const OnProgress& whole, double from, double to) {
  if (!whole) {
    return {};
  }
  return [whole, from, to](double done) { return whole(std::lerp(from, to, done)); };
}

}  // namespace myriad::formats
