#pragma once

#include <algorithm>
#include <myriad/material.hpp>

namespace myriad::detail {

/// For messages, in the order of `material_maps`.
inline constexpr std::array material_map_names{"base_color_map",
                                               "metallic_roughness_map",
                                               "normal_map",
                                               "occlusion_map",
                                               "emissive_map",
                                               "specular_map",
                                               "specular_color_map",
                                               "transmission_map",
                                               "thickness_map",
                                               "clearcoat_map",
                                               "clearcoat_roughness_map",
                                               "clearcoat_normal_map",
                                               "sheen_color_map",
                                               "sheen_roughness_map",
                                               "iridescence_map",
                                               "iridescence_thickness_map",
                                               "anisotropy_map",
                                               "custom_color_map0",
                                               "custom_color_map1",
                                               "custom_data_map0",
                                               "custom_data_map1"};
static_assert(material_map_names.size() == material_maps.size());

/// Whether one of `material_maps` holds colours, so that its integers are sRGB.
[[nodiscard]] constexpr bool holds_color(std::size_t map) {
  using M = MaterialDesc;
  constexpr std::array colors{&M::base_color_map,  &M::emissive_map,      &M::specular_color_map,
                              &M::sheen_color_map, &M::custom_color_map0, &M::custom_color_map1};
  return std::ranges::count(colors, material_maps.at(map)) > 0;
}

}  // namespace myriad::detail
