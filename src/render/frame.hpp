#pragma once

#include "render/frame_context.hpp"

namespace myriad::render {

/// Records one view of a scene that is up to date on the GPU. With statistics, returns its report.
[[nodiscard]] std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs);

/// Builds the pipelines that such a frame needs.
void build_pipelines(Workshop& workshop, SceneResources& resources, const detail::SceneState& scene,
                     const ViewSettings& settings, const Destination& destination);

}  // namespace myriad::render
