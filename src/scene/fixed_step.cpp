#include <algorithm>
#include <myriad/fixed_step.hpp>

#include "base/fail.hpp"
#include "scene/scene_state.hpp"

namespace myriad {

using namespace detail;

FixedStep::FixedStep(FixedStepOptions options) : options_{options} {
  if (!std::isfinite(options.rate) || options.rate <= 0 || options.max_steps == 0) {
    fail(ErrorCode::invalid_argument, "a fixed step needs a rate and max_steps above 0, not {} and {}", options.rate,
         options.max_steps);
  }
}

std::uint32_t FixedStep::advance(Scene& scene, double seconds, const std::function<void(double)>& step) {
  SceneState& state = Access::state(scene);
  if (!std::isfinite(seconds) || seconds < 0) {
    fail(ErrorCode::invalid_argument, "a fixed step cannot advance by {} seconds", seconds);
  }
  if (state.interpolation.in_step) {
    fail(ErrorCode::invalid_argument, "a fixed step cannot advance inside a step of the same scene");
  }
  constexpr double rounding = 1e-6;  // two sixtieths of a second make one thirtieth, also as floats
  pending_steps_ += std::min(seconds * options_.rate, 1e15);
  const double due = std::floor(pending_steps_ + rounding);
  pending_steps_ = std::max(pending_steps_ - due, 0.0);
  const auto steps = static_cast<std::uint32_t>(std::min<double>(due, options_.max_steps));
  // A step may destroy the scene, and this object too.
  const std::uint32_t id = state.id;
  const double length = 1 / options_.rate;
  const auto blend = static_cast<float>(pending_steps_);
  for (std::uint32_t index = 0; index < steps; ++index) {
    begin_step(state);
    try {
      step(length);
    } catch (...) {
      if (find_scene(id) != nullptr) {
        end_step(state);
      }
      throw;
    }
    if (find_scene(id) == nullptr) {
      return index + 1;
    }
    end_step(state);
  }
  state.interpolation.blend = blend;
  return steps;
}

}  // namespace myriad
