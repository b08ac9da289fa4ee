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
  Repeat repeat = Repeat::no;
  bool one_off = false;  ///< The view ends with these commands, so even its shadow maps can be borrowed.

  [[nodiscard]] ForwardPass::Sources sources() const {
    return {workshop.kit, workshop.program, resources.mirror, view.memory.history};
  }
  /// Group 0 of passes that do not shade.
  [[nodiscard]] const gpu::BindGroup& depth_frame_group() const {
    MaterialTable& materials = resources.mirror.materials;
    return workshop.kit.group(resources.depth_frame_group, depth_frame_layout,
                              {workshop.kit.frame_uniforms(), materials.rows().buffer(), materials.data()});
  }
};

}  // namespace myriad::render
