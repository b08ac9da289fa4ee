#include "render/forward/draw_sources.hpp"

#include "render/frame_plan.hpp"

namespace myriad::render {

bool is_left_out(const PipelineKey& key, const OutputKey& output) {
  return (output.purpose == Purpose::data &&
          (key.alpha_mode == AlphaMode::additive || key.has(feature::catches_shadows))) ||
         (output.purpose == Purpose::weighted && (!key.blends() || key.alpha_mode == AlphaMode::additive)) ||
         (output.purpose > Purpose::shadow && key.has_holes()) || key.has(feature::dithered) != output.dithered;
}

Program& PartPrograms::program_of(const PipelineKey& key) const {
  return key.shader == detail::none ? program : mirror.materials.program(key.shader);
}

void PartPrograms::build_pipelines(const OutputKey& output, const RasterRoutes& routes) const {
  const AppearanceTable& table = mirror.appearances;
  build_pipelines(output.purpose >= Purpose::shadow ? table.depth_batches() : table.batches(), output, routes);
}

void PartPrograms::build_pipelines(const Batches& batches, const OutputKey& output, const RasterRoutes& routes) const {
  for (const auto& [key, id] : batches.all()) {
    if (!is_left_out(key.pipeline, output) && !routes.computes(id)) {
      program_of(key.pipeline).pipeline(key.pipeline, output);
    }
  }
}

UnshadedParts UnshadedParts::make(const PartPrograms& programs, ViewHistory& history, Group& group,
                                  const ViewTable& views) {
  MaterialTable& materials = programs.mirror.materials;
  return {{programs, history.pages,
           programs.cache.group(group.cached, depth_frame_layout,
                                {views.row(), materials.rows().buffer(), materials.data()})}};
}

ShadedParts::NoShadows ShadedParts::NoShadows::make(PipelineCache& cache) {
  return {
      cache.context().create_buffer(sizeof(GpuShadowBlock), gpu::use::uniform, "a placeholder"),
      cache.context().create_texture({.size = {1, 1}, .format = gpu::Format::depth32, .layers = 2}, "a placeholder")};
}

ShadedParts ShadedParts::make(const PartPrograms& programs, ViewHistory& history, Groups& groups,
                              const ViewTable& views, const ShadowMaps& shadows, const NoShadows& no_shadows,
                              const LampClusters& clusters, const BehindGlass& behind_glass, const FramePlan& plan) {
  PipelineCache& cache = programs.cache;
  SceneMirror& mirror = programs.mirror;
  const bool shadowed = !shadows.maps().empty();
  const gpu::Texture* behind = behind_glass.texture;
  const Layout& layout = frame_layout(plan.output);
  return {{programs, history.pages,
           cache.group(groups.cached[&layout][behind != nullptr ? 1 : 0], layout,
                       {views.row(), mirror.materials.rows().buffer(), mirror.materials.data(), mirror.lights.buffer(),
                        cache.brdf_table().view, cache.mip_sampler(), mirror.surroundings.uniforms(),
                        plan.world.cubes.reflections.view, plan.world.cubes.backdrop.view, clusters.buffer(),
                        shadowed ? shadows.uniforms() : no_shadows.uniforms,
                        (shadowed ? shadows.texture() : no_shadows.maps).view, cache.shadow_sampler(),
                        behind != nullptr ? behind->view : cache.placeholder()})}};
}

}  // namespace myriad::render
