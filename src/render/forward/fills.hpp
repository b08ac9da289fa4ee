#pragma once

#include "render/forward/output_key.hpp"

namespace myriad::render {

/// What a pass can draw over its whole viewport.
enum class Fill : std::uint8_t {
  background,  ///< The frame's colour, at the far plane, over all that is there.
  gradient_sky,
  environment_sky,
  average,  ///< Of the surfaces in a pass of Purpose::weighted.
  caps,
};

[[nodiscard]] const gpu::RenderPipeline& fill_pipeline(PipelineCache& cache, Fill fill, const OutputKey& output);

/// Group 1 of `average`, and of `caps`: two textures each. Only data reads the caps' second.
extern const Layout average_layout;
[[nodiscard]] const Layout& caps_layout(const OutputKey& output);

}  // namespace myriad::render
