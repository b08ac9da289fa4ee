#include "render/mirror/batch_rules.hpp"

#include "gpu/user_wgsl.hpp"
#include "scene/map_names.hpp"

namespace myriad::render {
namespace {

AlphaMode mode_of(const Look& look, const MaterialOverride& changes) {
  return (look.features & feature::catches_shadows) != 0 ? look.alpha_mode
                                                         : changes.alpha_mode.value_or(look.alpha_mode);
}

}  // namespace

std::uint32_t features_of(const ShaderDesc& shader) {
  const bool has_surface = gpu::declares(shader.wgsl, "surface");
  return (gpu::declares(shader.wgsl, "displace") ? feature::displaces : 0) | (has_surface ? feature::own_surface : 0) |
         (has_surface && gpu::needs_fragments(shader.wgsl) ? feature::needs_fragments : 0);
}

Look plain_look(const MaterialDesc& desc) {
  return {.features = features_of(desc),
          .alpha_mode = desc.shadow_catcher ? AlphaMode::blended : desc.alpha_mode,
          .cull = desc.cull,
          .unlit = desc.unlit && !desc.shadow_catcher};
}

MaterialPlan plan_material(const detail::SceneState& scene, const MaterialDesc& desc, std::uint32_t shader_features,
                           const TexturePlaces& places) {
  MaterialPlan plan{plain_look(desc)};
  Look& look = plan.look;
  if (const detail::Ref shader = detail::Access::ref(desc.shader); scene.shaders.find(shader) != nullptr) {
    look.shader = shader.index;
    look.features |= shader_features;
  }
  const auto texture_of = [&](std::uint32_t map) { return detail::Access::ref((desc.*material_maps[map]).texture); };
  for (std::uint32_t map = 0; map < material_maps.size(); ++map) {
    look.maps |= scene.textures.find(texture_of(map)) != nullptr ? 1U << map : 0;
  }
  look.maps &= useful_maps(desc, look.features);
  plan.dropped = drop_excess_maps(look.maps);

  bool layered = look.maps != 0;
  for (std::uint32_t map = 0; (look.maps >> map) != 0; ++map) {
    layered = layered && (((look.maps >> map) & 1U) == 0 || places.folds(texture_of(map).index));
  }
  look.features |= layered ? feature::layered : 0;
  for (std::uint32_t map = 0; (look.maps >> map) != 0; ++map) {
    if (((look.maps >> map) & 1U) != 0) {
      const bool covers = material_maps[map] == &MaterialDesc::base_color_map && look.alpha_mode != AlphaMode::opaque;
      const TextureStore::Form form{detail::holds_color(map), layered, covers};
      const TextureStore::Placed placed = places.require(texture_of(map).index, form);
      plan.maps.push_back({placed.holder, form, (desc.*material_maps[map]).sampler});
      plan.layers.push_back(placed.layer);
    }
  }
  return plan;
}

bool needs_twin(const Look& look, const MaterialOverride& changes) {
  const bool has_color_map = (look.maps & map_bit(&MaterialDesc::base_color_map)) != 0;
  return has_color_map && (mode_of(look, changes) == AlphaMode::opaque) != (look.alpha_mode == AlphaMode::opaque);
}

MaterialDesc twin_desc(MaterialDesc desc) {
  desc.alpha_mode = desc.alpha_mode == AlphaMode::opaque ? AlphaMode::blended : AlphaMode::opaque;
  return desc;
}

Look overridden(Look look, const MaterialOverride& changes) {
  look.alpha_mode = mode_of(look, changes);
  look.cull = changes.cull.value_or(look.cull);
  return look;
}

PipelineKey pipeline_of(const Look& look, const detail::AppearanceKey& key, Topology topology,
                        const VertexFormat& format) {
  const bool has_faces = topology == Topology::triangles;
  const bool deformed = key.pose_bounds != detail::none;
  const std::uint32_t of_object =
      (deformed && format.skin0 ? feature::skinned : 0) | (deformed && format.morphs ? feature::morphed : 0) |
      (key.billboard ? feature::billboard : 0) | (key.sprite && format.uv0 ? feature::sprite : 0);
  return {.alpha_mode = look.alpha_mode,
          .translucent = key.translucent && look.alpha_mode < AlphaMode::blended,
          .cull = has_faces ? look.cull : CullMode::none,
          .mirrored = has_faces && key.mirrored,
          .unlit = look.unlit || !has_faces,
          .features = (has_faces ? look.features : look.features & feature::unshaded) | of_object,
          .shader = look.shader,
          .maps = look.maps,
          .topology = topology,
          .format = format};
}

UnfoldedReason difference(const BatchKey& first, const BatchKey& second) {
  const PipelineKey& a = first.pipeline;
  const PipelineKey& b = second.pipeline;
  if (a.topology != b.topology) {
    return UnfoldedReason::vertex_format;
  }
  if (a.alpha_mode != b.alpha_mode || a.translucent != b.translucent || a.cull != b.cull || a.mirrored != b.mirrored) {
    return UnfoldedReason::cull_or_alpha;
  }
  if (a.unlit != b.unlit || ((a.features ^ b.features) & ~feature::layered) != 0 || a.shader != b.shader) {
    return UnfoldedReason::shader;
  }
  if (first.textures != second.textures || a.maps != b.maps) {
    return UnfoldedReason::textures;
  }
  if (a.format != b.format) {
    return UnfoldedReason::vertex_format;
  }
  return a.pulled != b.pulled ? UnfoldedReason::single_copy : UnfoldedReason::slab;
}

}  // namespace myriad::render
