#include "render/forward/program.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/fail.hpp"
#include "gpu/user_wgsl.hpp"
#include "render/mirror/geometry_heap.hpp"
#include "scene/map_names.hpp"

namespace myriad::render {
namespace {

constexpr std::array<std::string_view, max_material_maps> slot_names{
    "SLOT_0", "SLOT_1", "SLOT_2", "SLOT_3", "SLOT_4", "SLOT_5", "SLOT_6", "SLOT_7", "SLOT_8", "SLOT_9", "SLOT_10"};

bool is_unshaded_pass(const OutputKey& output) { return output.purpose >= Purpose::shadow; }

bool in_color(const OutputKey& output) {
  return output.purpose <= Purpose::weighted && (output.debug == DebugView::none || output.debug == DebugView::bounds);
}

bool is_shaded(const PipelineKey& key, const OutputKey& output) {
  return in_color(output) && !key.unlit && (key.alpha_mode != AlphaMode::additive || key.has(feature::lit_additive));
}

/// Only what the variant uses, so that more pipelines share a shader.
gpu::Defines defines_of(const PipelineKey& key, const OutputKey& output, bool in_kernel,
                        const gpu::Capabilities& device) {
  const bool has_faces = key.topology == Topology::triangles;
  const bool additive = key.alpha_mode == AlphaMode::additive;
  const bool masked = key.alpha_mode == AlphaMode::masked;
  const bool shaded = is_shaded(key, output);
  const bool counts = output.purpose > Purpose::shadow;
  const bool dithered = key.has(feature::dithered);
  const bool has_alpha = !is_unshaded_pass(output) || masked || dithered;
  const bool resolves = output.multisampled && !is_unshaded_pass(output) && !in_kernel;
  const bool own_surface = key.has(feature::own_surface) && has_alpha;
  const bool user = own_surface || key.has(feature::displaces);
  const bool fog = output.fog && in_color(output) && (shaded || additive) && !key.has(feature::catches_shadows);
  const bool normal = shaded || own_surface || output.purpose == Purpose::data || output.debug == DebugView::level ||
                      output.debug == DebugView::batch || output.debug == DebugView::rasteriser;
  const bool normals = key.format.normals && (normal || user);
  const bool bends =
      (key.maps & (map_bit(&MaterialDesc::normal_map) | map_bit(&MaterialDesc::clearcoat_normal_map))) != 0 ||
      key.has(feature::anisotropy);
  const bool uvs = key.maps != 0 || user || bends;
  const bool effects = key.has(feature::object_effects);
  const auto layer = [&](std::uint32_t bit) { return shaded && key.has(bit); };

  gpu::Defines defines = defines_where({
      {"POSITION", normal || fog || output.sections || output.purpose == Purpose::weighted},
      {"NORMAL", normal},
      {"LAYERED", key.has(feature::layered)},
      {"PULLED", key.pulled},
      {"DEPTH_ALONE", output.purpose == Purpose::shadow && !key.has_holes()},
      {"COUNTS_SOLIDS", counts},
      {"SECTIONS", output.sections},
      {"FOG", fog},
      {"MOTION", output.motion && (!key.blends() || output.more_data)},
      {"OWN_GRADIENTS", key.maps != 0 && (in_kernel || !device.buffers_beside_triangles)},
      {"OWN_LEVEL", key.maps != 0 && output.curved && !device.gradients_of_each_thread},
      {"GLOWS", in_color(output) && additive && !shaded && (!key.unlit || !has_faces)},  // unshaded, but it emits
      {"EXACT", in_color(output) && key.unlit && !key.blends() && gpu::is_srgb(output.color)},
      {"MASKED", masked},
      {"SMOOTH_MASK", masked && resolves && device.writes_sample_masks},
      {"EACH_SAMPLE", masked && resolves && !device.writes_sample_masks},
      {"STAYS_INSIDE", shaded && resolves && (output.sun_shadows || output.lamp_shadows)},
      {"CORNER_NORMAL", normals && resolves},
      {"DITHERED", dithered},
      {"COMPUTE", in_kernel},
      {"MASK_MAP", masked && (key.maps & map_bit(&MaterialDesc::base_color_map)) != 0},
      {"BLENDS", key.blends()},
      {"MATERIAL_ALPHA", key.alpha_mode >= AlphaMode::blended},
      {"ADDITIVE", additive},
      {"NO_FACES", !has_faces},
      {"FRONTS_ONLY", key.cull == CullMode::back || !normal},
      {"MIRRORED", normals && key.mirrored},
      {"NORMALS", normals},
      {"TANGENTS", normal && key.format.tangents && bends},
      {"UV0", uvs && key.format.uv0},
      {"UV1", uvs && key.format.uv1},
      {"COLORS", key.format.colors && (has_alpha || user)},
      {"CUSTOM0", user && key.format.custom0},
      {"CUSTOM1", user && key.format.custom1},
      {"SKIN", key.has(feature::skinned)},
      {"SKIN1", key.has(feature::skinned) && key.format.skin1},
      {"MORPHS", key.has(feature::morphed)},
      {"FACES_CAMERA", key.has(feature::billboard)},
      {"SPRITE", uvs && key.has(feature::sprite)},
      {"OBJECT_EFFECTS", effects},
      {"DISPLACES", key.has(feature::displaces)},
      {"OWN_SURFACE", own_surface},
      {"SPECULAR", layer(feature::specular)},
      {"TRANSMISSION", (shaded || dithered) && key.has(feature::transmission)},
      {"VOLUME", (shaded || dithered) && key.has(feature::volume)},
      {"DISPERSION", layer(feature::dispersion)},
      {"CLEARCOAT", layer(feature::clearcoat)},
      {"SHEEN", layer(feature::sheen)},
      {"IRIDESCENCE", layer(feature::iridescence)},
      {"ANISOTROPY", layer(feature::anisotropy)},
      {"CATCHES_SHADOWS", layer(feature::catches_shadows)},
      {"SHOW_LEVEL", output.debug == DebugView::level},
      {"SHOW_BATCH", output.debug == DebugView::batch},
      {"SHOW_RASTERISER", output.debug == DebugView::rasteriser},
      {"SHOW_OVERDRAW", output.debug == DebugView::overdraw},
      {"SHOW_EDGES", output.debug == DebugView::wireframe},
  });
  const gpu::Defines of_output = output.defines(shaded);
  defines.insert(defines.end(), of_output.begin(), of_output.end());
  defines.insert(defines.end(), slot_names.begin(), slot_names.begin() + std::popcount(key.maps));
  return defines;
}

/// Such as NORMAL_MAP and COLOR_MAP0, which users' shaders name too.
std::string map_numbers() {
  std::string text;
  for (std::size_t number = 0; number < detail::material_map_names.size(); ++number) {
    std::string name = detail::material_map_names.at(number);
    name.erase(0, name.starts_with("custom_") ? name.find('_') + 1 : 0);
    std::ranges::transform(name, name.begin(),
                           [](char letter) { return letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter; });
    text += fmt::format("const {} = {}u;\n", name, number);
  }
  return text;
}

std::string constants_of(const PipelineKey& key, bool fetches_vertices) {
  std::string text = fmt::format("const MAPS = {}u;\n", key.maps);
  if (fetches_vertices) {
    std::uint32_t word = 0;
    const gpu::VertexStream stream = key.format.stream();
    for (const auto& [location, type] : stream.attributes) {
      text += fmt::format("const WORD_{} = {}u;\n", location, word);
      word += gpu::bytes_of(type) / 4;
    }
    text += fmt::format("const VERTEX_WORDS = {}u;\n", word);
  }
  return text;
}

}  // namespace

const Layout& maps_layout(std::uint32_t count, bool layered) {
  const auto layouts_of = [](gpu::Slot texture) {
    std::array<Layout, max_material_maps + 1> all;
    for (std::size_t maps = 1; maps < all.size(); ++maps) {
      all[maps] = all[maps - 1];
      all[maps].push_back({texture, gpu::Stage::all});
      all[maps].push_back({gpu::Slot::sampler, gpu::Stage::all});
    }
    return all;
  };
  static const std::array layouts{layouts_of(gpu::Slot::texture), layouts_of(gpu::Slot::texture_array)};
  return layouts[layered ? 1 : 0].at(count);
}

Mixing blending_of(const PipelineKey& key, const OutputKey& output) {
  return is_shaded(key, output) && !key.has(feature::catches_shadows) ? Mixing::blends_lit : Mixing::blends_unlit;
}

gpu::BackgroundCompiler::Scope Program::compile_scope() const {
  gpu::BackgroundCompiler& background = cache_.context().background();
  return {background, background.is_on() && users_wgsl_.empty()};
}

const gpu::Shader& Program::shader(std::string_view file, const PipelineKey& key, const gpu::Defines& defines) {
  const std::string constants = constants_of(key, key.pulled || std::ranges::count(defines, "COMPUTE") > 0);
  gpu::Shader& made = shaders_[{defines, std::string{file} + constants}];
  if (!made) {
    const std::string ours = gpu::assemble_shader(shader_files(), file, defines) + constants + map_numbers();
    const bool calls_user = std::ranges::count(defines, "DISPLACES") + std::ranges::count(defines, "OWN_SURFACE") > 0;
    made =
        gpu::create_shader(cache_.context(), file, gpu::join_shaders(calls_user ? users_wgsl_ : std::string{}, ours));
  }
  return made;
}

std::vector<gpu::BindLayout> Program::layouts(const PipelineKey& key, const OutputKey& output, gpu::BindLayout own) {
  std::vector<gpu::BindLayout> all{
      cache_.layout(is_unshaded_pass(output) && !output.atlas ? depth_frame_layout : frame_layout(output)),
      std::move(own)};
  if (key.maps != 0) {
    all.push_back(
        cache_.layout(maps_layout(static_cast<std::uint32_t>(std::popcount(key.maps)), key.has(feature::layered))));
  }
  return all;
}

const gpu::ComputePipeline& Program::kernel(const PipelineKey& key, const OutputKey& output, std::uint32_t variant,
                                            const std::function<KernelDesc()>& describe) {
  gpu::ComputePipeline& made = kernels_[{key, output.variant() + variant}];
  if (!made) {
    const gpu::BackgroundCompiler::Scope scope = compile_scope();
    KernelDesc desc = describe();
    std::ranges::copy(defines_of(key, output, true, cache_.context().capabilities()), std::back_inserter(desc.defines));
    made = gpu::create_compute_pipeline(cache_.context(), shader(desc.file, key, desc.defines), "main",
                                        layouts(key, output, desc.own_layout));
  }
  return made;
}

gpu::RenderPipelineDesc Program::describe(const PipelineKey& key, const OutputKey& output) {
  if (output.debug == DebugView::wireframe && !cache_.context().capabilities().wireframe) {
    fail(ErrorCode::unsupported, "the wireframe view needs a device that draws polygons as lines, and this one cannot");
  }
  const bool blends = key.blends() && output.purpose != Purpose::data && !key.has(feature::dithered);
  gpu::RenderPipelineDesc desc{
      .shader = shader(is_unshaded_pass(output) ? "depth.wgsl" : "forward.wgsl", key,
                       defines_of(key, output, false, cache_.context().capabilities())),
      .layouts = layouts(key, output, cache_.layout(objects_layout)),
      .streams = {{{{0, gpu::VertexType::uint3}}, true}, key.format.stream()},
      .topology = key.topology,
      .cull = key.cull,
      .clockwise = key.mirrored,
      .wireframe = output.debug == DebugView::wireframe && key.topology == Topology::triangles,
      .discards = key.has_holes() || output.sections,
      .writes_depth = !blends,
      .slope_bias = output.purpose == Purpose::shadow && key.topology == Topology::triangles ? 0.5F : 0};
  set_targets(desc, output,
              blends || output.debug == DebugView::overdraw ? blending_of(key, output) : Mixing::replaces);
  desc.blend = output.purpose == Purpose::solid_counts ? gpu::Blend::add : desc.blend;
  if (key.pulled) {
    desc.layouts.push_back(cache_.layout(heap_layout));
    desc.streams = {{{{0, gpu::VertexType::uint3}, {1, gpu::VertexType::uint2}}, true}};
  }
  return desc;
}

const gpu::RenderPipeline& Program::pipeline(const PipelineKey& key, const OutputKey& output) {
  gpu::RenderPipeline& made = pipelines_[{key, output.variant()}];
  if (!made) {
    const gpu::BackgroundCompiler::Scope scope = compile_scope();
    made = gpu::create_render_pipeline(cache_.context(), describe(key, output));
  }
  return made;
}

}  // namespace myriad::render
