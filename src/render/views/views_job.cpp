#include "render/views/views_job.hpp"

namespace myriad::render {

gpu::BindGroup ViewsJob::group_for(const OutputKey& output, const Bound& bound) const {
  PipelineCache& cache = shared.cache;
  const EnvironmentCubes& cubes = bound.cubes != nullptr ? *bound.cubes : mirror.surroundings.cubes_of(nullptr);
  std::array<gpu::Binding, 16> bindings{bound.views,
                                        mirror.materials.rows().buffer(),
                                        mirror.materials.data(),
                                        mirror.lights.buffer(),
                                        cache.brdf_table().view,
                                        cache.mip_sampler(),
                                        mirror.surroundings.uniforms(),
                                        cubes.reflections.view,
                                        cubes.backdrop.view,
                                        {},
                                        bound.shadows,
                                        bound.shadow_atlas,
                                        {},
                                        {},
                                        bound.shadow_maps,
                                        ray_buffer};
  const Layout& layout = frame_layout(output);
  for (std::size_t binding = 0; binding < bindings.size(); ++binding) {
    bindings.at(binding) = layout.at(binding).slot != gpu::Slot::unused ? bindings.at(binding) : gpu::Binding{};
  }
  return gpu::CachedBindGroup{}.get(cache.context(), cache.layout(layout), bindings);
}

}  // namespace myriad::render
