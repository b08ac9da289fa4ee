#pragma once

#include "render/output/canvas.hpp"
#include "render/view_state.hpp"
#include "render/workshop.hpp"

namespace myriad::render {

struct FrameInputs {
  Workshop& workshop;
  const detail::SceneState& scene;
  SceneResources& resources;
  const ViewSettings& settings;
  const Viewpoint& viewpoint;
  const Destination& destination;
  ViewState& view;
  std::vector<PooledTexture>& targets;  ///< Gets those that the frame takes.
  Timeline& timeline;
  gpu::Commands& commands;
};

/// Records one view of a scene that is up to date on the GPU. With statistics, returns its report.
[[nodiscard]] std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs);

/// Builds every pipeline that such a frame needs.
void build_pipelines(Workshop& workshop, SceneResources& resources, const ViewSettings& settings,
                     const Destination& destination);

}  // namespace myriad::render
