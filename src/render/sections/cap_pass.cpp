// The passes that close the solids that section planes cut.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

/// Group 1 of Fill::caps.
struct CutSolids {
  static constexpr Lifetime lifetime = Lifetime::frame;
  gpu::CachedBindGroup group;
};

/// Finds which solids each pixel's ray is inside where it crosses the section planes.
void count_solids(CutSolids& solids, DepthVisibility& visibility, const UnshadedParts& parts, const ViewTable& views,
                  const FramePlan& plan, const FrameTargets& targets, gpu::Commands& commands) {
  const FrameAttachments& attachments = plan.attachments;
  parts.mirror.mark_closed_shapes(commands);
  visibility.begin(parts.pages, commands);
  visibility.run({Phase::second, "caps", views}, parts.pages, commands);

  const auto draw = [&](const OutputKey& output, const gpu::Texture* depth) {
    const Attachment target = attachments.take_attachment(output.color, attachments.picture());
    gpu::RenderPass pass = commands.render(
        "caps", {.colors = {target.attachment(Color::transparent(), true, true)}, .depth = depth, .clear_depth = true});
    DrawEncoder{parts, pass, output}.draw(visibility.lists());
    return target.flat;
  };
  const gpu::Texture* counts = draw(solid_counts_output(attachments.output()), nullptr);
  const gpu::Texture* owners = counts;
  if (attachments.output().purpose == Purpose::data) {  // a cap belongs to the solid that the ray leaves first
    const OutputKey output{.purpose = Purpose::solid_owners,
                           .color = gpu::Format::rgba32_uint,
                           .depth = gpu::Format::depth32,
                           .sections = true};
    owners = draw(output, &targets.take({attachments.picture(), output.depth}));
  }
  parts.cache.group(solids.group, caps_layout(attachments.output()), {counts->view, owners->view});
}

void draw_caps(DrawEncoder& encoder, const CutSolids& solids, PipelineCache& cache) {
  encoder.fill(fill_pipeline(cache, Fill::caps, encoder.output()), &solids.group.current());
}

void build_cap_pipelines(DepthVisibility& visibility, const PartPrograms& parts, const FramePlan& plan) {
  visibility.build_pipelines();
  parts.build_pipelines(solid_counts_output(plan.output));
  std::ignore = fill_pipeline(parts.cache, Fill::caps, plan.output);
}

bool has_caps(const FramePlan& plan) { return plan.caps; }
bool has_objects(const SceneGlobals& scene) { return scene.slots > 0; }

}  // namespace

const Pass passes::count_cut_solids{.name = "caps",
                                    .planned = has_caps,
                                    .build_pipelines = build_cap_pipelines,
                                    .has_work = has_objects,
                                    .record = count_solids};

const Pass passes::caps{.name = "cap_faces", .planned = has_caps, .has_work = has_objects, .draw = draw_caps};

}  // namespace myriad::render
