#pragma once

#include "render/output/frame_attachments.hpp"
#include "render/renderer_resources.hpp"
#include "render/view_state.hpp"

namespace myriad::render {

/// What decides a frame's pipelines.
struct FrameSetup {
  RendererResources& shared;
  SceneMirror& mirror;  ///< Up to date.
  const ViewSettings& settings;
  const Destination& destination;
  std::uint32_t world = 0;
};

struct FrameInputs : FrameSetup {
  const Viewpoint& viewpoint;
  ViewState& view;
  std::vector<PooledTexture>& targets;  ///< Gets those that the frame takes.
  Timeline& timeline;
  gpu::Commands& commands;
  Repeat repeat = Repeat::no;
  bool one_off = false;  ///< As in FrameInfo.
};

/// Records one view of a scene. With statistics, returns its report.
[[nodiscard]] std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs);

/// Builds the pipelines that such a frame needs, in any of the scene's worlds.
void build_pipelines(const FrameSetup& inputs);

}  // namespace myriad::render
