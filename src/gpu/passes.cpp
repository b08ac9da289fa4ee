#include "gpu/passes.hpp"

#include "gpu/context.hpp"
#include "gpu/native.hpp"

namespace myriad::gpu {

ComputePass::~ComputePass() { wgpuComputePassEncoderEnd(pass_.get()); }

void ComputePass::bind(std::uint32_t index, const BindGroup& group, std::optional<std::uint32_t> offset) {
  wgpuComputePassEncoderSetBindGroup(pass_.get(), index, group.get(), offset ? 1 : 0, offset ? &*offset : nullptr);
}

void ComputePass::dispatch(const ComputePipeline& pipeline, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  wgpuComputePassEncoderSetPipeline(pass_.get(), pipeline.get());
  wgpuComputePassEncoderDispatchWorkgroups(pass_.get(), x, y, z);
}

void ComputePass::dispatch_indirect(const ComputePipeline& pipeline, const Buffer& arguments, std::uint64_t offset) {
  wgpuComputePassEncoderSetPipeline(pass_.get(), pipeline.get());
  wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass_.get(), arguments.handle.get(), offset);
}

RenderPass::RenderPass(WGPURenderPassEncoderImpl* raw, const std::optional<Rect>& viewport, const Buffer& no_limit,
                       std::uint64_t& draws)
    : pass_{raw}, no_limit_{no_limit}, draws_{draws} {
  if (viewport) {
    const Vec4 area{viewport->x, viewport->y, viewport->width, viewport->height};
    wgpuRenderPassEncoderSetViewport(raw, area.x, area.y, area.z, area.w, 0, 1);
    wgpuRenderPassEncoderSetScissorRect(raw, viewport->x, viewport->y, viewport->width, viewport->height);
  }
}

RenderPass::~RenderPass() { wgpuRenderPassEncoderEnd(pass_.get()); }

void RenderPass::use(const RenderPipeline& pipeline) {
  if (std::exchange(pipeline_, pipeline.get()) != pipeline.get()) {
    wgpuRenderPassEncoderSetPipeline(pass_.get(), pipeline.get());
  }
}

void RenderPass::bind(std::uint32_t index, const BindGroup& group, std::optional<std::uint32_t> offset) {
  wgpuRenderPassEncoderSetBindGroup(pass_.get(), index, group.get(), offset ? 1 : 0, offset ? &*offset : nullptr);
}

void RenderPass::set_vertices(std::uint32_t stream, const Buffer& buffer) {
  wgpuRenderPassEncoderSetVertexBuffer(pass_.get(), stream, buffer.handle.get(), 0, buffer.size);
}

void RenderPass::set_indices(const Buffer& buffer, bool of_16_bits) {
  wgpuRenderPassEncoderSetIndexBuffer(pass_.get(), buffer.handle.get(),
                                      of_16_bits ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32, 0, buffer.size);
}

void RenderPass::draw(std::uint32_t vertices, std::uint32_t instances, std::uint32_t first_instance) {
  ++draws_;
  wgpuRenderPassEncoderDraw(pass_.get(), vertices, instances, 0, first_instance);
}

void RenderPass::draw_indirect(const Buffer& arguments, std::uint64_t offset) {
  ++draws_;
  if (no_limit_.handle) {
    wgpuRenderPassEncoderMultiDrawIndirectCount(pass_.get(), arguments.handle.get(), offset, no_limit_.handle.get(), 0,
                                                1);
  } else {
    wgpuRenderPassEncoderDrawIndirect(pass_.get(), arguments.handle.get(), offset);
  }
}

void RenderPass::draw(const DrawRecord& record) {
  ++draws_;
  wgpuRenderPassEncoderDrawIndexed(pass_.get(), record.index_count, record.instance_count, record.first_index,
                                   record.base_vertex, record.first_instance);
}

void RenderPass::multi_draw(const Buffer& records, std::uint32_t first, std::uint32_t count) {
  for (std::uint32_t done = 0; done < count; done += most_draws_in_a_call) {
    const std::uint32_t some = std::min(count - done, most_draws_in_a_call);
    if (no_limit_.handle) {
      multi_draw(records, first + done, some, no_limit_, 0);
    } else {
      ++draws_;
      wgpuRenderPassEncoderMultiDrawIndexedIndirect(pass_.get(), records.handle.get(),
                                                    (first + done) * sizeof(DrawRecord), some);
    }
  }
}

void RenderPass::multi_draw(const Buffer& records, std::uint32_t first, std::uint32_t most, const Buffer& counts,
                            std::uint32_t count_word) {
  ++draws_;
  wgpuRenderPassEncoderMultiDrawIndexedIndirectCount(pass_.get(), records.handle.get(), first * sizeof(DrawRecord),
                                                     counts.handle.get(), count_word * sizeof(std::uint32_t), most);
}

}  // namespace myriad::gpu
