// The passes that close the solids that section planes cut.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

/// Finds which solids each pixel's ray is inside where it crosses the section planes.
void count_solids(Frame& frame) {
  const FrameAttachments& attachments = frame.plan.attachments;
  SceneResources& resources = frame.resources;
  std::vector<PageHistory>& history = frame.view.memory.history;
  resources.mirror.appearances.mark_closed(frame.scene, frame.commands);
  resources.depth_visibility.begin(history, frame.commands);
  resources.depth_visibility.run({Phase::second, "caps", frame.shared.views}, history, frame.commands);

  const auto draw = [&](const OutputKey& output, const gpu::Texture* depth) {
    const Attachment target = attachments.take_attachment(output.color, attachments.picture());
    gpu::RenderPass pass = frame.commands.render(
        "caps", {.colors = {target.attachment(Color::transparent(), true, true)}, .depth = depth, .clear_depth = true});
    DrawEncoder{frame.sources(), pass, output, frame.depth_frame_group()}.draw(
        resources.mirror.appearances.depth_batches(), resources.depth_visibility.lists());
    return target.flat;
  };
  const gpu::Texture* counts = draw(solid_counts_output(attachments.output()), nullptr);
  const gpu::Texture* owners = counts;
  if (attachments.output().purpose == Purpose::data) {  // a cap belongs to the solid that the ray leaves first
    const OutputKey output{.purpose = Purpose::solid_owners,
                           .color = gpu::Format::rgba32_uint,
                           .depth = gpu::Format::depth32,
                           .sections = true};
    owners = draw(output, &frame.shared.targets.take({attachments.picture(), output.depth}, frame.targets));
  }
  gpu::CachedBindGroup group;
  frame.cut_solids = frame.shared.cache.group(group, caps_layout(attachments.output()), {counts->view, owners->view});
}

void build_count_pipelines(const FrameSetup& setup, const FramePlan& plan) {
  setup.resources.depth_visibility.build_pipelines();
  setup.build_pipelines(setup.resources.mirror.appearances.depth_batches(), solid_counts_output(plan.output));
}

const gpu::RenderPipeline& cap_pipeline(const FrameSetup& setup, const FramePlan& plan) {
  return fill_pipeline(setup.shared.cache, Fill::caps, plan.output);
}

bool has_caps(const FramePlan& plan) { return plan.caps; }
bool has_objects(const Frame& frame) { return !frame.memory.history.empty(); }

}  // namespace

const Pass passes::count_cut_solids{.name = "caps",
                                    .reads = {Resource::view_table, Resource::poses},
                                    .writes = {Resource::cut_solids},
                                    .planned = has_caps,
                                    .build_pipelines = build_count_pipelines,
                                    .has_work = has_objects,
                                    .record = count_solids};

const Pass passes::caps{
    .name = "cap_faces",
    .reads = {Resource::cut_solids},
    .writes = {Resource::color, Resource::depth},
    .planned = has_caps,
    .build_pipelines = [](const FrameSetup& setup, const FramePlan& plan) { cap_pipeline(setup, plan); },
    .has_work = has_objects,
    .draw = [](Frame& frame,
               DrawEncoder& encoder) { encoder.fill(cap_pipeline(frame, frame.plan), &frame.cut_solids); }};

}  // namespace myriad::render
