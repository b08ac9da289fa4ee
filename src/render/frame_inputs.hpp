#pragma once

#include "render/output/frame_attachments.hpp"
#include "render/renderer_resources.hpp"
#include "render/view_state.hpp"

namespace myriad::render {

/// What decides a frame's pipelines. `prepare` knows this much.
struct FrameSetup {
  RendererResources& shared;
  const detail::SceneState& scene;
  SceneResources& resources;
  const ViewSettings& settings;
  const Destination& destination;

  void build_pipelines(const Batches& batches, const OutputKey& output) const {
    std::vector<PageHistory> no_pages;
    DrawEncoder::build_pipelines({shared.cache, shared.program, resources.mirror, no_pages}, batches, output);
  }
};

struct FrameInputs : FrameSetup {
  const Viewpoint& viewpoint;
  ViewState& view;
  std::vector<PooledTexture>& targets;  ///< Gets those that the frame takes.
  Timeline& timeline;
  gpu::Commands& commands;
  Repeat repeat = Repeat::no;
  bool one_off = false;  ///< The view ends with these commands, so even its shadow maps can be borrowed.

  [[nodiscard]] DrawEncoder::Sources sources() const {
    return {shared.cache, shared.program, resources.mirror, view.memory.history};
  }
  /// Group 0 of passes that do not shade.
  [[nodiscard]] const gpu::BindGroup& depth_frame_group() const {
    MaterialTable& materials = resources.mirror.materials;
    return shared.cache.group(resources.depth_frame_group, depth_frame_layout,
                              {shared.views.row(), materials.rows().buffer(), materials.data()});
  }
};

}  // namespace myriad::render
