#pragma once

#include "render/raster/compute_rasteriser.hpp"

namespace myriad::render {

/// Of the rows in RasterMemory::packed_picture, which it sizes for the frame.
std::uint32_t fit_packed_rows(RasterMemory& memory, const FramePlan& plan, gpu::Commands& commands);

/// Whether a finished picture goes to the destination by a kernel and a copy, which such a device does ten times as
/// fast as a draw.
[[nodiscard]] bool packs_picture(const FramePlan& plan);
void build_packing_pipeline(PipelineCache& cache, const FramePlan& plan);
void pack_picture(const gpu::Texture& picture, RasterMemory& memory, PipelineCache& cache, const FramePlan& plan,
                  gpu::Commands& commands);

}  // namespace myriad::render
