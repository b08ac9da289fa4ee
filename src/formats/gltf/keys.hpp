#pragma once

#include <array>
#include <myriad/material.hpp>
#include <string_view>
#include <variant>

// glTF's names and codes for Myriad's values. The reader and the writer both follow these tables.
namespace myriad::formats::gltf {

inline constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";
inline constexpr std::string_view lights_extension = "KHR_lights_punctual";
inline constexpr std::string_view variants_extension = "KHR_materials_variants";

/// In the order of Property.
inline constexpr std::array<std::string_view, 4> track_paths{"translation", "rotation", "scale", "weights"};

// OpenGL's constants, in the order of Myriad's enums. A minifying filter's place is 2 * MipFilter + Filter.
inline constexpr std::array magnify_codes{9728, 9729};
inline constexpr std::array minify_codes{9728, 9729, 9984, 9985, 9986, 9987};
inline constexpr std::array wrap_codes{10497, 33648, 33071};

/// Where a material has a value.
struct MaterialKey {
  std::string_view object;  ///< An extension, `pbr_object`, or empty for the material itself.
  const char* key;
};

inline constexpr std::string_view pbr_object = "pbrMetallicRoughness";
inline constexpr std::string_view specular_extension = "KHR_materials_specular";
inline constexpr std::string_view transmission_extension = "KHR_materials_transmission";
inline constexpr std::string_view volume_extension = "KHR_materials_volume";
inline constexpr std::string_view clearcoat_extension = "KHR_materials_clearcoat";
inline constexpr std::string_view sheen_extension = "KHR_materials_sheen";
inline constexpr std::string_view iridescence_extension = "KHR_materials_iridescence";
inline constexpr std::string_view anisotropy_extension = "KHR_materials_anisotropy";

/// In the order of `material_maps`, as far as glTF has them.
inline constexpr auto map_keys = std::to_array<MaterialKey>({
    {pbr_object, "baseColorTexture"},
    {pbr_object, "metallicRoughnessTexture"},
    {"", "normalTexture"},
    {"", "occlusionTexture"},
    {"", "emissiveTexture"},
    {specular_extension, "specularTexture"},
    {specular_extension, "specularColorTexture"},
    {transmission_extension, "transmissionTexture"},
    {volume_extension, "thicknessTexture"},
    {clearcoat_extension, "clearcoatTexture"},
    {clearcoat_extension, "clearcoatRoughnessTexture"},
    {clearcoat_extension, "clearcoatNormalTexture"},
    {sheen_extension, "sheenColorTexture"},
    {sheen_extension, "sheenRoughnessTexture"},
    {iridescence_extension, "iridescenceTexture"},
    {iridescence_extension, "iridescenceThicknessTexture"},
    {anisotropy_extension, "anisotropyTexture"},
});

enum class Valid : std::uint8_t { fraction, not_negative, positive, any, from_one, zero_or_from_one };

/// A number or a colour in one of the KHR_materials extensions.
struct LayerFactor {
  std::variant<float MaterialDesc::*, Color MaterialDesc::*> field;
  MaterialKey key;
  Valid valid = Valid::fraction;
};

inline constexpr auto layer_factors = std::to_array<LayerFactor>({
    {&MaterialDesc::ior, {"KHR_materials_ior", "ior"}, Valid::zero_or_from_one},
    {&MaterialDesc::specular, {specular_extension, "specularFactor"}},
    {&MaterialDesc::specular_color, {specular_extension, "specularColorFactor"}, Valid::not_negative},
    {&MaterialDesc::transmission, {transmission_extension, "transmissionFactor"}},
    {&MaterialDesc::thickness, {volume_extension, "thicknessFactor"}, Valid::not_negative},
    {&MaterialDesc::attenuation_color, {volume_extension, "attenuationColor"}},
    {&MaterialDesc::attenuation_distance, {volume_extension, "attenuationDistance"}, Valid::positive},
    {&MaterialDesc::dispersion, {"KHR_materials_dispersion", "dispersion"}, Valid::not_negative},
    {&MaterialDesc::clearcoat, {clearcoat_extension, "clearcoatFactor"}},
    {&MaterialDesc::clearcoat_roughness, {clearcoat_extension, "clearcoatRoughnessFactor"}},
    {&MaterialDesc::sheen_color, {sheen_extension, "sheenColorFactor"}},
    {&MaterialDesc::sheen_roughness, {sheen_extension, "sheenRoughnessFactor"}},
    {&MaterialDesc::iridescence, {iridescence_extension, "iridescenceFactor"}},
    {&MaterialDesc::iridescence_ior, {iridescence_extension, "iridescenceIor"}, Valid::from_one},
    {&MaterialDesc::iridescence_thickness_min,
     {iridescence_extension, "iridescenceThicknessMinimum"},
     Valid::not_negative},
    {&MaterialDesc::iridescence_thickness_max,
     {iridescence_extension, "iridescenceThicknessMaximum"},
     Valid::not_negative},
    {&MaterialDesc::anisotropy, {anisotropy_extension, "anisotropyStrength"}},
    {&MaterialDesc::anisotropy_rotation, {anisotropy_extension, "anisotropyRotation"}, Valid::any},
});

}  // namespace myriad::formats::gltf
