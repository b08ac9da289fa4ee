#include "render/mirror/material_rows.hpp"

#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <utility>

#include "scene/map_names.hpp"

namespace myriad::render {
namespace {

using M = MaterialDesc;

template <class... Maps>
constexpr std::uint32_t bits(Maps... maps) {
  return (map_bit(maps) | ...);
}

}  // namespace

std::uint32_t features_of(const MaterialDesc& desc) {
  if (desc.shadow_catcher) {
    return feature::catches_shadows;
  }
  const std::uint32_t effects = desc.object_effects ? feature::object_effects : 0;
  if (desc.unlit) {
    return effects;
  }
  const bool own_specular = desc.ior != M{}.ior || desc.specular != 1 || rgb(desc.specular_color) != Vec3{1} ||
                            desc.specular_map.texture || desc.specular_color_map.texture;
  const bool volume = desc.transmission > 0 && desc.thickness > 0;
  const auto when = [](bool holds, std::uint32_t bit) { return holds ? bit : 0; };
  return effects | when(own_specular, feature::specular) | when(desc.transmission > 0, feature::transmission) |
         when(volume, feature::volume) | when(volume && desc.dispersion > 0, feature::dispersion) |
         when(desc.clearcoat > 0, feature::clearcoat) | when(rgb(desc.sheen_color) != Vec3{0}, feature::sheen) |
         when(desc.iridescence > 0, feature::iridescence) | when(desc.anisotropy > 0, feature::anisotropy) |
         when(desc.lit_when_additive, feature::lit_additive);
}

GpuMaterial factors_of(const MaterialDesc& desc) {
  return {.base_color = desc.base_color,
          .emissive = rgb(desc.emissive),
          .alpha_cutoff = desc.alpha_cutoff,
          .metallic = desc.metallic,
          .roughness = desc.roughness,
          .normal_scale = desc.normal_scale,
          .occlusion_strength = desc.occlusion_strength};
}

FactorRows layer_rows(const MaterialDesc& desc) {
  const float head_on = (desc.ior - 1) / (desc.ior + 1);
  const Vec3 absorption = -glm::log(glm::clamp(rgb(desc.attenuation_color), 1e-30F, 1.0F)) / desc.attenuation_distance;
  return std::bit_cast<FactorRows>(Factors{
      .specular = {rgb(desc.specular_color) * head_on * head_on, desc.specular},
      .glass = {desc.transmission, desc.thickness, desc.ior == 0 ? 1e6F : desc.ior, desc.dispersion},
      .absorption = {absorption, 0},
      .clearcoat = {desc.clearcoat, desc.clearcoat_roughness, desc.clearcoat_normal_scale, 0},
      .sheen = {rgb(desc.sheen_color), desc.sheen_roughness},
      .iridescence = {desc.iridescence, desc.iridescence_ior, desc.iridescence_thickness_min,
                      desc.iridescence_thickness_max},
      .anisotropy = {desc.anisotropy, std::cos(desc.anisotropy_rotation), std::sin(desc.anisotropy_rotation), 0},
      .parameters = desc.parameters});
}

std::array<Vec4, 2> uv_transform_rows(const TextureMap& map, std::uint32_t layer) {
  const float cosine = std::cos(map.rotation);
  const float sine = std::sin(map.rotation);
  return {Vec4{cosine, sine, -sine, cosine} * Vec4{map.scale, map.scale}, Vec4{map.offset, map.uv_set, layer}};
}

std::uint32_t useful_maps(const MaterialDesc& desc, std::uint32_t features) {
  constexpr std::uint32_t lit = bits(&M::metallic_roughness_map, &M::normal_map, &M::occlusion_map, &M::emissive_map);
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 8> of_features{{
      {feature::specular, bits(&M::specular_map, &M::specular_color_map)},
      {feature::transmission, bits(&M::transmission_map)},
      {feature::volume, bits(&M::thickness_map)},
      {feature::clearcoat, bits(&M::clearcoat_map, &M::clearcoat_roughness_map, &M::clearcoat_normal_map)},
      {feature::sheen, bits(&M::sheen_color_map, &M::sheen_roughness_map)},
      {feature::iridescence, bits(&M::iridescence_map, &M::iridescence_thickness_map)},
      {feature::anisotropy, bits(&M::anisotropy_map)},
      {feature::of_users,
       bits(&M::custom_color_map0, &M::custom_color_map1, &M::custom_data_map0, &M::custom_data_map1)},
  }};
  std::uint32_t maps = bits(&M::base_color_map) | (desc.unlit ? 0 : lit);
  for (const auto& [needs, shown] : of_features) {
    maps |= (features & needs) != 0 ? shown : 0;
  }
  return maps;
}

std::string drop_excess_maps(std::uint32_t& maps) {
  constexpr std::array least_visible{&M::sheen_roughness_map, &M::specular_map,       &M::clearcoat_roughness_map,
                                     &M::thickness_map,       &M::specular_color_map, &M::iridescence_thickness_map,
                                     &M::occlusion_map,       &M::anisotropy_map,     &M::clearcoat_normal_map,
                                     &M::sheen_color_map};
  static_assert(least_visible.size() == material_maps.size() - max_material_maps);
  std::string names;
  for (const auto map : least_visible) {
    const std::uint32_t bit = map_bit(map);
    if ((maps & bit) != 0 && std::cmp_greater(std::popcount(maps), max_material_maps)) {
      maps &= ~bit;
      names.append(names.empty() ? "" : ", ").append(detail::material_map_names.at(std::countr_zero(bit)));
    }
  }
  return names;
}

}  // namespace myriad::render
