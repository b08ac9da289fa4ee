#include "render/visibility/occluders.hpp"

#include <glm/matrix.hpp>

#include "render/visibility/level_choice.hpp"

namespace myriad::render {

void OccluderPass::draw(const detail::SceneState& scene, const Viewpoint& viewpoint, const gpu::Texture& depth,
                        gpu::Commands& commands) {
  const detail::NodeTable& nodes = scene.nodes;
  std::vector<Mat4> clip_from_boxes;
  for (const auto& [slot, bounds] : scene.occluders) {
    const PosedBox box{{.center = Vec3{bounds.center()}, .extent = Vec3{bounds.size() * 0.5}},
                       scene.drawn_basis(slot),
                       Vec3{scene.drawn_position(slot) - viewpoint.origin}};
    if (nodes.has(slot, detail::flag::hidden_in_world) || (nodes.layers[slot] & viewpoint.uniforms.layers) == 0 ||
        !box.touches(viewpoint.uniforms.planes)) {
      continue;
    }
    // A box looks the same mirrored, so turning one axis round keeps its faces outward.
    Mat4 eye_from_box{nodes.has(slot, detail::flag::mirrored) ? -box.axes : box.axes};
    eye_from_box[3] = Vec4{box.center, 1};
    clip_from_boxes.push_back(viewpoint.uniforms.clip_from_eye * eye_from_box);
  }
  commands.grow(boxes_, clip_from_boxes.size() * sizeof(Mat4), gpu::use::vertex, "the occluders");
  commands.write(boxes_, 0, std::span<const Mat4>{clip_from_boxes});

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
