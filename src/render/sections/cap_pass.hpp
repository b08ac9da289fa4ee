#pragma once

#include "render/frame_context.hpp"

namespace myriad::render {

[[nodiscard]] OutputKey solid_counts_output(const OutputKey& frame);

/// Finds which solids each pixel's ray is inside where it crosses the section planes. Returns group 1 of Fill::caps.
[[nodiscard]] gpu::BindGroup count_cut_solids(const FrameInputs& frame, const Canvas& canvas);

}  // namespace myriad::render
