// Building a frame's pipelines and tables ahead of it.
#include <myriad/renderer.hpp>

#include "base/in_use.hpp"
#include "render/forward/brdf_table.hpp"
#include "render/forward/glass_copy.hpp"
#include "render/frame.hpp"
#include "render/frame_plan.hpp"
#include "render/sections/cap_pass.hpp"
#include "render/shadows/shadow_pass.hpp"

void myriad::Renderer::warm_up() { std::ignore = myriad::render::brdf_table_texels(); }

namespace myriad::render {

void build_pipelines(Workshop& workshop, SceneResources& resources, const detail::SceneState& scene,
                     const ViewSettings& settings, const Destination& destination) {
  const FramePlan plan{scene, resources.mirror, settings, destination, workshop.context.capabilities()};
  const OutputKey& output = plan.output;
  const AppearanceTable& appearances = resources.mirror.appearances;
  std::vector<PageHistory> no_pages;
  const ForwardPass::Sources sources{workshop.kit, workshop.program, resources.mirror, no_pages};
  const std::uint32_t depth_samples = plan.canvas.needs_flat_depth() ? 1 : output.samples();
  const bool shadows = output.sun_shadows || output.lamp_shadows;

  plan.canvas.build_pipelines(workshop.kit);
  resources.visibility.build_pipelines();
  ForwardPass::build_pipelines(sources, appearances.batches(), output);
  if (in_use::particles) {
    resources.particles.build_pipelines(scene, output);
  }
  if (plan.may_occlude) {
    workshop.pyramid.build_pipelines(depth_samples);
  }
  if (output.clusters) {
    workshop.clusters.build_pipelines();
  }
  if (shadows || plan.caps) {
    resources.depth_visibility.build_pipelines();
  }
  if (shadows) {
    ForwardPass::build_pipelines(sources, appearances.depth_batches(), shadow_output(settings));
  }
  if (plan.caps) {
    ForwardPass::build_pipelines(sources, appearances.depth_batches(), solid_counts_output(output));
  }
  if (plan.order_independent) {
    ForwardPass::build_pipelines(sources, appearances.batches(), plan.weighted_output());
  }
  if (output.hdr && (appearances.batches().features() & feature::transmission) != 0) {
    glass_copy_pipeline(workshop.kit, output);
  }
  for (const auto& [fill, needed] :
       {std::pair{Fill::background, plan.canvas.needs_background()},
        std::pair{plan.sky.value_or(Fill::background), plan.sky.has_value()},
        std::pair{Fill::average, plan.order_independent}, std::pair{Fill::caps, plan.caps}}) {
    if (needed) {
      std::ignore = fill_pipeline(workshop.kit, fill, output);
    }
  }
  if (plan.canvas.post().any) {
    const gpu::Texture* direct = plan.canvas.direct();
    workshop.post.build_pipelines(settings, direct != nullptr ? direct->desc.format : gpu::Format::none, depth_samples);
  }
}

}  // namespace myriad::render
