#pragma once

#include <myriad/material.hpp>
#include <string_view>

// What the GPU needs of a material, as pure functions of its description.
namespace myriad::render {

/// What of a part needs code of its own in the shader.
namespace feature {
inline constexpr std::uint32_t specular = 1U << 0U;
inline constexpr std::uint32_t transmission = 1U << 1U;
inline constexpr std::uint32_t volume = 1U << 2U;
inline constexpr std::uint32_t dispersion = 1U << 3U;
inline constexpr std::uint32_t clearcoat = 1U << 4U;
inline constexpr std::uint32_t sheen = 1U << 5U;
inline constexpr std::uint32_t iridescence = 1U << 6U;
inline constexpr std::uint32_t anisotropy = 1U << 7U;
inline constexpr std::uint32_t lit_additive = 1U << 8U;
inline constexpr std::uint32_t catches_shadows = 1U << 9U;
inline constexpr std::uint32_t displaces = 1U << 10U;
inline constexpr std::uint32_t own_surface = 1U << 11U;
inline constexpr std::uint32_t object_effects = 1U << 12U;
// These four come from the object.
inline constexpr std::uint32_t skinned = 1U << 13U;
inline constexpr std::uint32_t morphed = 1U << 14U;
inline constexpr std::uint32_t billboard = 1U << 15U;
inline constexpr std::uint32_t sprite = 1U << 16U;
inline constexpr std::uint32_t layered = 1U << 17U;  ///< The material's maps are layers of arrays.
/// The user's `surface` takes derivatives or discards, as only a fragment shader can.
inline constexpr std::uint32_t needs_fragments = 1U << 18U;
/// Of a depth batch that lets some light through. It covers that share of each 4x4 texels of a shadow map.
inline constexpr std::uint32_t dithered = 1U << 19U;

inline constexpr std::uint32_t of_users = displaces | own_surface | needs_fragments;
/// Those that change depth with no map.
inline constexpr std::uint32_t shaping = object_effects | skinned | morphed | billboard;
/// Those that matter without lighting.
inline constexpr std::uint32_t unshaded = of_users | shaping | sprite | layered;
}  // namespace feature

[[nodiscard]] constexpr std::uint32_t map_bit(TextureMap MaterialDesc::* map) {
  std::uint32_t index = 0;
  while (material_maps.at(index) != map) {
    ++index;
  }
  return 1U << index;
}

/// Shared with WGSL.
struct GpuMaterial {
  Color base_color;
  Vec3 emissive{0};
  float alpha_cutoff = 0;
  float metallic = 0;
  float roughness = 0;
  float normal_scale = 0;
  float occlusion_strength = 0;
  std::uint32_t first_layer = 0;  ///< In the materials' data, as is the next.
  std::uint32_t first_uv_transform = 0;
  float max_displacement = 0;
  std::uint32_t narrow_maps = 0;  ///< Two bits for each bound map: its channels, if it is data with only one or two.
  bool operator==(const GpuMaterial&) const = default;
};

/// The factors of a material with any feature. Shared with WGSL as words.
struct Factors {
  Vec4 specular;
  Vec4 glass;
  Vec4 absorption;
  Vec4 clearcoat;
  Vec4 sheen;
  Vec4 iridescence;
  Vec4 anisotropy;
  std::array<Vec4, 4> parameters;
};
using FactorRows = std::array<Vec4, sizeof(Factors) / sizeof(Vec4)>;

[[nodiscard]] inline Vec3 rgb(const Color& color) { return {color.r, color.g, color.b}; }

/// Without those of its shader.
[[nodiscard]] std::uint32_t features_of(const MaterialDesc& desc);
[[nodiscard]] GpuMaterial factors_of(const MaterialDesc& desc);
[[nodiscard]] FactorRows layer_rows(const MaterialDesc& desc);
[[nodiscard]] std::array<Vec4, 2> uv_transform_rows(const TextureMap& map, std::uint32_t layer);

/// A bit for each of `material_maps` that can show.
[[nodiscard]] std::uint32_t useful_maps(const MaterialDesc& desc, std::uint32_t features);
/// Clears bits of `maps`, least visible first, until it is within the budget. Returns the names of those maps.
[[nodiscard]] std::string drop_excess_maps(std::uint32_t& maps);

}  // namespace myriad::render
