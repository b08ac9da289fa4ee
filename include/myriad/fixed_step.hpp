#pragma once

#include <functional>
#include <myriad/scene.hpp>

namespace myriad {

struct FixedStepOptions {
  double rate = 60;             ///< Steps a second.
  std::uint32_t max_steps = 5;  ///< In one `advance`. Time beyond that is dropped, so a slow frame cannot snowball.
};

/// Runs a simulation at a set rate, and has the scene drawn between its last two steps. Whatever a step moves or turns
/// glides; an object that it adds or teleports, and any change between steps, shows at once.
/// It follows its scene's rule for threads.
class FixedStep {
 public:
  explicit FixedStep(FixedStepOptions options = {});

  /// Calls `step` with its length for each whole step that `seconds` completes. Returns how many that was.
  /// A step that replaces or destroys the scene is the last.
  std::uint32_t advance(Scene& scene, double seconds, const std::function<void(double seconds)>& step);
  /// How far the picture is from the step before last (0) to the last (1).
  [[nodiscard]] double blend() const { return pending_steps_; }

 private:
  FixedStepOptions options_;
  double pending_steps_ = 0;
};

}  // namespace myriad
