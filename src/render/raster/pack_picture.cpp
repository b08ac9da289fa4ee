#include "render/raster/pack_picture.hpp"

#include "render/frame_plan.hpp"

namespace myriad::render {
namespace {

const Layout packing_layout{{gpu::Slot::texels}, {gpu::Slot::write}};
const Kernel rgba_kernel{"pack_picture.wgsl", "main", {&packing_layout}};
const Kernel bgra_kernel{"pack_picture.wgsl", "main", {&packing_layout}, {"BGRA"}};

const gpu::ComputePipeline& pipeline_of(PipelineCache& cache, const FramePlan& plan) {
  return cache.pipeline(plan.attachments.destination_format() == gpu::Format::bgra8_srgb ? bgra_kernel : rgba_kernel);
}

}  // namespace

std::uint32_t fit_packed_rows(RasterMemory& memory, const FramePlan& plan, gpu::Commands& commands) {
  const Size size = plan.attachments.picture();
  const std::uint32_t row_bytes = 64 * divide_up(size.width, 64) * gpu::block_of(plan.output.color).bytes;
  commands.grow(memory.packed_picture, std::uint64_t{row_bytes} * size.height, gpu::use::storage, "the picture");
  return row_bytes;
}

bool packs_picture(const FramePlan& plan) { return plan.routes.any() && plan.attachments.takes_packed_rows(); }

void build_packing_pipeline(PipelineCache& cache, const FramePlan& plan) { pipeline_of(cache, plan); }

void pack_picture(const gpu::Texture& picture, RasterMemory& memory, PipelineCache& cache, const FramePlan& plan,
                  gpu::Commands& commands) {
  const std::uint32_t row_bytes = fit_packed_rows(memory, plan, commands);
  {
    gpu::CachedBindGroup group;
    gpu::ComputePass pass = commands.compute("composite");
    pass.bind(0, cache.group(group, packing_layout, {picture.view, memory.packed_picture}));
    pass.dispatch(pipeline_of(cache, plan), divide_up(picture.desc.size.width, 32),
                  divide_up(picture.desc.size.height, 4));
  }
  plan.attachments.finish(memory.packed_picture, row_bytes, commands);
}

}  // namespace myriad::render
