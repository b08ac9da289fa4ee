#pragma once

#include <myriad/jobs.hpp>
#include <myriad/surroundings.hpp>

#include "render/pipeline_cache.hpp"

namespace myriad::render {

/// A panorama on the GPU.
struct EnvironmentCubes {
  gpu::Texture backdrop;     ///< With plain mips.
  gpu::Texture reflections;  ///< Its last mips are convolved with ever rougher GGX lobes.
  float scale = 0;           ///< The radiance of a stored 1, which fits the panorama to half floats.
};

[[nodiscard]] EnvironmentCubes prefilter(const Panorama& panorama, PipelineCache& cache, JobRunner& jobs,
                                         gpu::Commands& commands);

const gpu::RenderPipeline& prefilter_pipeline(PipelineCache& cache);

/// With `mips` of half floats, all 0.
[[nodiscard]] gpu::Texture create_cube(gpu::Context& context, std::uint32_t side, std::uint32_t mips);

}  // namespace myriad::render
