#include "render/forward/pipeline_variants.hpp"

#include "base/fail.hpp"
#include "render/mirror/material_table.hpp"

namespace myriad::render {

using gpu::Slot;
using gpu::Stage;

const Layout frame_layout{{Slot::uniform, Stage::vertex_and_fragment},
                          {Slot::read, Stage::fragment},
                          {Slot::read, Stage::fragment},
                          {Slot::read, Stage::fragment},
                          {Slot::texture, Stage::fragment},
                          {Slot::sampler, Stage::fragment}};
const Layout objects_layout{{Slot::read, Stage::vertex}, {Slot::read, Stage::vertex}};

namespace {

class Bits {
 public:
  template <class Value>
  Bits& add(Value value, std::uint32_t width = 1) {
    bits_ = (bits_ << width) | static_cast<std::uint64_t>(value);
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return bits_; }

 private:
  std::uint64_t bits_ = 0;
};

std::uint64_t variant_of(const PipelineKey& key, const OutputKey& output) {
  Bits bits;
  bits.add(output.attachment_bits(), 16).add(output.encodes).add(output.data).add(output.lamps);
  bits.add(output.tone_map, 2).add(output.debug, 3);
  bits.add(key.alpha_mode, 2).add(key.translucent).add(key.cull, 2).add(key.mirrored).add(key.unlit);
  bits.add(key.maps, material_maps.size()).add(key.topology, 2);
  const VertexFormat& format = key.format;
  return bits.add(format.normals).add(format.tangents).add(format.uv0).add(format.uv1).add(format.colors).value();
}

/// Only what the variant uses, so that more pipelines share a shader.
gpu::Defines defines_of(const PipelineKey& key, const OutputKey& output) {
  const bool has_faces = key.topology == Topology::triangles;
  const bool additive = key.alpha_mode == AlphaMode::additive;
  const bool in_color = !output.data && (output.debug == DebugView::none || output.debug == DebugView::bounds);
  const bool shaded = in_color && !key.unlit && !additive;
  const bool glows = in_color && additive && (!key.unlit || !has_faces);
  const bool lit = shaded || output.debug == DebugView::level || output.debug == DebugView::batch;
  const bool needs_normal = (lit || output.data) && has_faces;
  const auto has_map = [&](std::uint32_t index) { return ((key.maps >> index) & 1U) != 0; };

  gpu::Defines defines;
  for (const auto& [name, on] : std::initializer_list<std::pair<std::string_view, bool>>{
           {"DATA", output.data},
           {"LIT", lit},        // it needs a position and a normal
           {"SHADED", shaded},  // by the scene's lights
           {"GLOWS", glows},    // unshaded, but with its emission
           {"LAMPS", shaded && output.lamps},
           {curve_define(output.tone_map), shaded},
           {"ENCODE", output.encodes},
           {"EXACT", in_color && key.unlit && !key.blends() && gpu::is_srgb(output.color)},
           {"MASKED", key.alpha_mode == AlphaMode::masked},
           {"BLENDED", key.alpha_mode == AlphaMode::blended},
           {"ADDITIVE", additive},
           {"TRANSLUCENT", key.translucent},
           {"NO_FACES", !has_faces},
           {"FRONTS_ONLY", needs_normal && key.cull == CullMode::back},
           {"MIRRORED", needs_normal && key.format.normals && key.mirrored},
           {"NORMALS", needs_normal && key.format.normals},
           {"TANGENTS", needs_normal && key.format.tangents && has_map(2)},
           {"UV0", key.maps != 0 && key.format.uv0},
           {"UV1", key.maps != 0 && key.format.uv1},
           {"COLORS", key.format.colors},
           {"BASE_COLOR_MAP", has_map(0)},
           {"METALLIC_ROUGHNESS_MAP", shaded && has_map(1)},
           {"NORMAL_MAP", needs_normal && has_map(2)},
           {"OCCLUSION_MAP", shaded && has_map(3)},
           {"EMISSIVE_MAP", (shaded || glows) && has_map(4)},
           {"SHOW_LEVEL", output.debug == DebugView::level},
           {"SHOW_BATCH", output.debug == DebugView::batch},
           {"SHOW_OVERDRAW", output.debug == DebugView::overdraw},
           {"SHOW_EDGES", output.debug == DebugView::wireframe}}) {
    if (on) {
      defines.push_back(name);
    }
  }
  return defines;
}

gpu::RenderPipelineDesc describe(Kit& kit, const PipelineKey& key, const OutputKey& output) {
  if (output.debug == DebugView::wireframe && !kit.context().capabilities().wireframe) {
    fail(ErrorCode::unsupported, "the wireframe view needs a device that draws polygons as lines, and this one cannot");
  }
  const bool blends = key.blends() && !output.data;
  gpu::RenderPipelineDesc desc{
      .shader = kit.shader("forward.wgsl", defines_of(key, output)),
      .layouts = {kit.layout(frame_layout), kit.layout(objects_layout)},
      .streams = {{{{0, gpu::VertexType::uint3}}, true}, {{{1, gpu::VertexType::float3}}}},
      .topology = key.topology,
      .cull = key.cull,
      .clockwise = key.mirrored,
      .wireframe = output.debug == DebugView::wireframe && key.topology == Topology::triangles,
      .color = output.color,
      .blend = blends || output.debug == DebugView::overdraw ? gpu::Blend::over : gpu::Blend::replace,
      .depth = output.depth,
      .writes_depth = !blends,
      .samples = output.samples()};
  if (key.maps != 0) {
    desc.layouts.push_back(kit.layout(MaterialTable::textures_layout));
  }
  if (key.format.stride() > 0) {
    desc.streams.push_back(key.format.stream());
  }
  return desc;
}

}  // namespace

std::uint64_t OutputKey::attachment_bits() const {
  return Bits{}.add(color, 5).add(depth, 5).add(multisampled).value();
}

const gpu::RenderPipeline& forward_pipeline(Kit& kit, const PipelineKey& key, const OutputKey& output) {
  return kit.pipeline("forward.wgsl", variant_of(key, output), [&] { return describe(kit, key, output); });
}

}  // namespace myriad::render
