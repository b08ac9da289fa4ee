#include "gpu/resources.hpp"

#include "gpu/native.hpp"

namespace myriad::gpu {

#define MYRIAD_COUNTED(Name)                  \
  template <>                                 \
  void add_reference(WGPU##Name##Impl* raw) { \
    MYRIAD_ADD_REFERENCE(Name)(raw);          \
  }                                           \
  template <>                                 \
  void release(WGPU##Name##Impl* raw) {       \
    wgpu##Name##Release(raw);                 \
  }

MYRIAD_COUNTED(Adapter)
MYRIAD_COUNTED(BindGroup)
MYRIAD_COUNTED(BindGroupLayout)
MYRIAD_COUNTED(Buffer)
MYRIAD_COUNTED(CommandBuffer)
MYRIAD_COUNTED(CommandEncoder)
MYRIAD_COUNTED(ComputePassEncoder)
MYRIAD_COUNTED(ComputePipeline)
MYRIAD_COUNTED(Device)
MYRIAD_COUNTED(Instance)
MYRIAD_COUNTED(PipelineLayout)
MYRIAD_COUNTED(QuerySet)
MYRIAD_COUNTED(Queue)
MYRIAD_COUNTED(RenderPassEncoder)
MYRIAD_COUNTED(RenderPipeline)
MYRIAD_COUNTED(Sampler)
MYRIAD_COUNTED(ShaderModule)
MYRIAD_COUNTED(Texture)
MYRIAD_COUNTED(TextureView)

}  // namespace myriad::gpu
