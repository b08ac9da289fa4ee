#include "render/visibility/depth_pyramid.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

constexpr std::uint32_t tile_side = 16;

struct Variant {
  Variant(Slot depth, const gpu::Defines& defines)
      : layout{{Slot::uniform}, {Slot::write}, {depth}, {Slot::texels}},
        fine{"pyramid.wgsl", "fine_levels", {&layout}, defines},
        coarse{"pyramid.wgsl", "coarse_levels", {&layout}, defines} {}
  Layout layout;
  Kernel fine;
  Kernel coarse;
};
const Variant single_sampled{Slot::texels, {}};
const Variant multisampled{Slot::multisampled_texels, {"MULTISAMPLED"}};

const Variant& variant_for(std::uint32_t samples) { return samples > 1 ? multisampled : single_sampled; }

}  // namespace

DepthPyramid::DepthPyramid(PipelineCache& cache)
    : cache_{cache}, buffer_{cache.context().create_buffer(0, gpu::use::storage, "the depth pyramid")} {}

bool DepthPyramid::plan(FrameUniforms& uniforms, gpu::Commands& commands) {
  Size size{uniforms.viewport.z, uniforms.viewport.w};
  std::uint32_t texels = 0;
  for (glm::uvec4& level : uniforms.pyramid) {
    size = {divide_up(size.width, 2), divide_up(size.height, 2)};
    level = {texels, size.width, size.height, 0};
    texels += size.width * size.height;
    if (size == Size{1, 1}) {
      break;
    }
  }
  if (texels * sizeof(float) > cache_.context().capabilities().max_binding_bytes) {
    return false;
  }
  commands.grow(buffer_, texels * sizeof(float), gpu::use::storage, "the depth pyramid");
  return true;
}

void DepthPyramid::build_pipelines(std::uint32_t samples) {
  cache_.pipeline(variant_for(samples).fine);
  cache_.pipeline(variant_for(samples).coarse);
}

void DepthPyramid::build(const gpu::Texture& depth, const gpu::Texture* occluders, const FrameUniforms& uniforms,
                         const ViewTable& views, gpu::Commands& commands) {
  const Variant& variant = variant_for(depth.desc.samples);
  const gpu::TextureView depth_view = cache_.context().depth_view(depth);
  gpu::CachedBindGroup group;  // not kept, or it would keep a target alive after its view
  gpu::ComputePass pass = commands.compute("pyramid");
  pass.bind(0, cache_.group(
                   group, variant.layout,
                   {views.row(), buffer_, depth_view, occluders != nullptr ? occluders->view : cache_.placeholder()}));
  const glm::uvec4& finest = uniforms.pyramid.front();
  pass.dispatch(cache_.pipeline(variant.fine), divide_up(finest.y, tile_side), divide_up(finest.z, tile_side));
  pass.dispatch(cache_.pipeline(variant.coarse), 1);
}

}  // namespace myriad::render
