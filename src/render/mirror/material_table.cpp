#include "render/mirror/material_table.hpp"

#include <cmath>

namespace myriad::render {
namespace {

bool holds_color(std::size_t map) {
  return material_maps[map] == &MaterialDesc::base_color_map || material_maps[map] == &MaterialDesc::emissive_map;
}

Vec3 rgb(const Color& color) { return {color.r, color.g, color.b}; }

GpuMaterial factors_of(const MaterialDesc& desc, std::uint32_t first_uv_transform) {
  return {.base_color = desc.base_color,
          .emissive = rgb(desc.emissive),
          .alpha_cutoff = desc.alpha_cutoff,
          .metallic = desc.metallic,
          .roughness = desc.roughness,
          .normal_scale = desc.normal_scale,
          .occlusion_strength = desc.occlusion_strength,
          .first_uv_transform = first_uv_transform};
}

Look look_of(const MaterialDesc& desc, std::uint32_t row) {
  return {.row = row, .alpha_mode = desc.alpha_mode, .cull = desc.cull, .unlit = desc.unlit};
}

GpuUvTransform transform_of(const TextureMap& map) {
  const float cosine = std::cos(map.rotation);
  const float sine = std::sin(map.rotation);
  return {.rows = Vec4{cosine, sine, -sine, cosine} * Vec4{map.scale, map.scale},
          .offset = map.offset,
          .uv_set = map.uv_set};
}

}  // namespace

const Layout MaterialTable::textures_layout = [] {
  Layout entries;
  for (std::size_t map = 0; map < material_maps.size(); ++map) {
    entries.push_back({gpu::Slot::texture, gpu::Stage::fragment});
    entries.push_back({gpu::Slot::sampler, gpu::Stage::fragment});
  }
  return entries;
}();

MaterialTable::MaterialTable(Kit& kit)
    : kit_{kit}, textures_{kit}, default_look_{look_of({}, rows_.allocate(1).first)} {
  rows_.set(default_look_.row, factors_of({}, 0));
}

bool MaterialTable::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  const bool lost_texture = textures_.sync(scene, changes, commands);
  bool restyled = false;
  changes.materials.for_each([&](std::uint32_t index) { restyled = refresh(scene, index, commands) || restyled; });
  for (std::uint32_t index = 0; lost_texture && index < materials_.size(); ++index) {
    if (materials_[index].look.maps != 0) {
      restyled = refresh(scene, index, commands) || restyled;
    }
  }
  return restyled;
}

bool MaterialTable::refresh(const detail::SceneState& scene, std::uint32_t index, gpu::Commands& commands) {
  Stored before = std::exchange(grown_to(materials_, index), {});
  Range row = before.ref ? Range{before.look.row, 1} : rows_.allocate(1);
  Stored& now = materials_[index];
  if (const detail::MaterialAsset* asset = scene.materials.find(index)) {
    now = store(scene, asset->desc, row.first, before.uv_transforms, commands);
    now.ref = scene.materials.ref(index);
  } else {
    rows_.free(row);
  }
  if (now.uv_transforms != before.uv_transforms) {
    uv_transforms_.free(before.uv_transforms);
  }
  if (before.look.textures != detail::none) {
    texture_sets_.release(before.look.textures);  // last, so that an unchanged set keeps its id
  }
  return before.ref && (before.ref != now.ref || before.look != now.look);
}

MaterialTable::Stored MaterialTable::store(const detail::SceneState& scene, const MaterialDesc& desc, std::uint32_t row,
                                           Range uv_transforms, gpu::Commands& commands) {
  Stored stored{.look = look_of(desc, row)};
  TextureSet set;
  for (std::uint32_t map = 0; map < material_maps.size(); ++map) {
    const TextureMap& source = desc.*material_maps[map];
    const detail::Ref texture = detail::Access::ref(source.texture);
    if (scene.textures.find(texture) == nullptr) {
      continue;
    }
    if (stored.look.maps == 0) {
      stored.uv_transforms = uv_transforms.count > 0 ? uv_transforms : uv_transforms_.allocate(material_maps.size());
    }
    stored.look.maps |= 1U << map;
    set[map] = {texture.index, source.sampler};
    textures_.require(scene, texture.index, holds_color(map), commands);
    uv_transforms_.set(stored.uv_transforms.first + map, transform_of(source));
  }
  if (stored.look.maps != 0) {
    stored.look.textures = texture_sets_.acquire(set);
  }
  rows_.set(row, factors_of(desc, stored.uv_transforms.first));
  return stored;
}

Look MaterialTable::customise(Look look, const MaterialOverride& changes, std::uint32_t row) {
  GpuMaterial factors = rows_[look.row];
  factors.base_color = changes.base_color.value_or(factors.base_color);
  factors.emissive = changes.emissive ? rgb(*changes.emissive) : factors.emissive;
  factors.metallic = changes.metallic.value_or(factors.metallic);
  factors.roughness = changes.roughness.value_or(factors.roughness);
  factors.alpha_cutoff = changes.alpha_cutoff.value_or(factors.alpha_cutoff);
  rows_.set(row, factors);
  look.row = row;
  look.alpha_mode = changes.alpha_mode.value_or(look.alpha_mode);
  look.cull = changes.cull.value_or(look.cull);
  return look;
}

void MaterialTable::upload(gpu::Commands& commands) {
  rows_.upload(commands);
  uv_transforms_.upload(commands);
}

const gpu::BindGroup& MaterialTable::bind_textures(std::uint32_t textures) {
  std::vector<gpu::Binding> bindings;
  bindings.reserve(textures_layout.size());
  for (std::size_t map = 0; map < material_maps.size(); ++map) {
    const BoundMap& bound = texture_sets_.key(textures)[map];
    bindings.emplace_back(bound.texture != detail::none ? textures_.view(bound.texture, holds_color(map))
                                                        : kit_.placeholder());
    bindings.emplace_back(kit_.sampler(bound.sampler));
  }
  return texture_sets_.value(textures).get(kit_.context(), kit_.layout(textures_layout), bindings);
}

}  // namespace myriad::render
