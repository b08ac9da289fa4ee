#pragma once

#include "render/frame.hpp"
#include "render/pass.hpp"

namespace myriad::render {

[[nodiscard]] inline Setup setup_of(const FrameSetup& inputs, const FramePlan& plan) {
  return {{nullptr, nullptr, &inputs.mirror.kept, &inputs.shared.kept},
          {&inputs.shared.cache, &inputs.mirror, &inputs.settings, &plan}};
}

[[nodiscard]] inline bool is_planned(const Pass& pass, Setup& setup) { return !pass.planned || pass.planned(setup); }

/// Plans a frame, and starts compiling what it and the objects in AwaitedPipelines need. Under an upload budget, a view
/// keeps its kinds of lighting until the pipelines for new ones are ready.
[[nodiscard]] FramePlan plan_frame(const FrameInputs& inputs);

/// Under an upload budget, starts compiling what new settings or a new sky need. Until that is done, it gives the
/// settings to draw with instead: the view's last.
[[nodiscard]] const ViewSettings* settings_while_compiling(const FrameSetup& inputs, ViewState& view);

}  // namespace myriad::render
