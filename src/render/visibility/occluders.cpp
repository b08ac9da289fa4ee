#include "render/visibility/occluders.hpp"

namespace myriad::render {

void OccluderPass::draw(std::span<const Mat4> clip_from_boxes, const gpu::Texture& depth, gpu::Commands& commands) {
  commands.grow(boxes_, clip_from_boxes.size() * sizeof(Mat4), gpu::use::vertex, "the occluders");
  commands.write(boxes_, 0, clip_from_boxes);

  gpu::RenderPass pass = commands.render("occluders", {.depth = &depth, .clear_depth = true});
  pass.use(cache_.pipeline("occluders.wgsl", 0, [&] {
    constexpr auto column = gpu::VertexType::float4;
    return gpu::RenderPipelineDesc{.shader = cache_.shader("occluders.wgsl"),
                                   .streams = {{{{0, column}, {1, column}, {2, column}, {3, column}}, true}},
                                   .cull = CullMode::back,  // from inside, a box hides nothing
                                   .depth = depth.desc.format};
  }));
  pass.set_vertices(0, boxes_);
  pass.draw(36, static_cast<std::uint32_t>(clip_from_boxes.size()));
}

}  // namespace myriad::render
