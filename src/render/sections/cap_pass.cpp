#include "render/sections/cap_pass.hpp"

#include "render/forward/fills.hpp"

namespace myriad::render {

OutputKey solid_counts_output(const OutputKey& frame) {
  return {.purpose = Purpose::solid_counts,
          .color = gpu::Format::rgba16_float,
          .multisampled = frame.multisampled,
          .sections = true};
}

gpu::BindGroup count_cut_solids(const FrameInputs& frame, const Canvas& canvas) {
  SceneResources& resources = frame.resources;
  std::vector<PageHistory>& history = frame.view.memory.history;
  resources.mirror.appearances.mark_closed(frame.scene, frame.commands);
  resources.depth_visibility.begin(history, frame.commands);
  resources.depth_visibility.run(Phase::second, "caps", frame.workshop.pyramid.buffer(), history, frame.commands);

  const auto draw = [&](const OutputKey& output, const gpu::Texture* depth) {
    const Canvas::Layer layer = canvas.take_layer(output.color, canvas.picture());
    gpu::RenderPass pass = frame.commands.render(
        "caps", {.colors = {layer.attachment(Color::transparent(), true, true)}, .depth = depth, .clear_depth = true});
    ForwardPass{frame.sources(), pass, output, frame.depth_frame_group()}.draw(
        resources.mirror.appearances.depth_batches(), resources.depth_visibility.lists());
    return layer.flat;
  };
  const gpu::Texture* counts = draw(solid_counts_output(canvas.output()), nullptr);
  const gpu::Texture* owners = counts;
  if (canvas.output().purpose == Purpose::data) {  // a cap belongs to the solid that the ray leaves first
    const OutputKey output{.purpose = Purpose::solid_owners,
                           .color = gpu::Format::rgba32_uint,
                           .depth = gpu::Format::depth32,
                           .sections = true};
    owners = draw(output, &frame.workshop.targets.take({canvas.picture(), output.depth}, frame.targets));
  }
  gpu::CachedBindGroup group;
  return frame.workshop.kit.group(group, caps_layout(canvas.output()), {counts->view, owners->view});
}

}  // namespace myriad::render
