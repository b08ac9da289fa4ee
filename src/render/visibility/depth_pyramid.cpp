#include "render/visibility/depth_pyramid.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

constexpr std::uint32_t tile_side = 16;

struct Variant {
  Variant(bool multisampled, bool drawn, bool computed)
      : layout{{Slot::uniform},
               {Slot::write},
               {drawn ? (multisampled ? Slot::multisampled_texels : Slot::texels) : Slot::unused},
               {Slot::texels},
               {computed ? Slot::read : Slot::unused}},
        fine{"pyramid.wgsl",
             "fine_levels",
             {&layout},
             defines_where({{"MULTISAMPLED", multisampled}, {"DRAWN", drawn}, {"COMPUTED", computed}})},
        coarse{"pyramid.wgsl", "coarse_levels", {&layout}, fine.defines} {}
  Layout layout;
  Kernel fine;
  Kernel coarse;
};

const Variant& variant_for(std::uint32_t samples, bool drawn, bool computed) {
  static const std::array<Variant, 6> all{{{false, true, false},
                                           {false, false, true},
                                           {false, true, true},
                                           {true, true, false},
                                           {true, false, true},
                                           {true, true, true}}};
  return all.at((samples > 1 ? 3U : 0U) + (drawn ? 1U : 0U) + (computed ? 2U : 0U) - 1);
}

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

void DepthPyramid::build_pipelines(std::uint32_t samples, bool drawn, bool computed) {
  cache_.pipeline(variant_for(samples, drawn, computed).fine);
  cache_.pipeline(variant_for(samples, drawn, computed).coarse);
}

void DepthPyramid::build(const Sources& sources, const FrameUniforms& uniforms, const ViewTable& views,
                         gpu::Commands& commands) {
  const auto& [drawn, computed, occluders, samples] = sources;
  const Variant& variant = variant_for(samples, drawn != nullptr, computed != nullptr);
  const gpu::TextureView depth_view = drawn != nullptr ? cache_.context().depth_view(*drawn) : gpu::TextureView{};
  gpu::CachedBindGroup group;  // not kept, or it would keep a target alive after its view
  gpu::ComputePass pass = commands.compute("pyramid");
  pass.bind(
      0, cache_.group(group, variant.layout,
                      {views.row(), buffer_, depth_view, occluders != nullptr ? occluders->view : cache_.placeholder(),
                       computed != nullptr ? *computed : gpu::Binding{}}));
  const glm::uvec4& finest = uniforms.pyramid.front();
  pass.dispatch(cache_.pipeline(variant.fine), divide_up(finest.y, tile_side), divide_up(finest.z, tile_side));
  pass.dispatch(cache_.pipeline(variant.coarse), 1);
}

}  // namespace myriad::render
