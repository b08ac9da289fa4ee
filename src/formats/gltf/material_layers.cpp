#include "formats/gltf/material_layers.hpp"

#include <algorithm>

namespace myriad::formats::gltf {
namespace {

Json value_at(Json material, MaterialKey key) {
  if (key.object.empty()) {
    return material[key.key];
  }
  return (key.object == pbr_object ? material[pbr_object] : material.extension(key.object))[key.key];
}

bool is_unlit(Json material) { return static_cast<bool>(material.extension("KHR_materials_unlit")); }

/// `value` starts as the default.
void read_layer_factor(Document& document, Json json, Valid valid, float& value) {
  const auto given = static_cast<float>(json.number());
  if (valid == Valid::fraction || valid == Valid::not_negative) {
    value = read_factor(document, json, value, valid == Valid::fraction ? 1 : unbounded);
  } else if (valid == Valid::positive && given <= 0) {
    document.warn(json, "is not above 0, so the volume absorbs nothing");
  } else if (given < 1 && (valid == Valid::from_one || (valid == Valid::zero_or_from_one && json.number() != 0))) {
    document.warn(json, "is under 1, and was read as 1");
    value = 1;
  } else {
    value = given;
  }
}

void read_layer_factor(Document& document, Json json, Valid valid, Color& value) {
  value = read_color(document, json, 3, value, valid == Valid::fraction ? 1 : unbounded);
}

MaterialDesc read_core(Document& document, Json json) {
  const Json pbr = json[pbr_object];
  MaterialDesc desc{.name = std::string{json["name"].text_or("")},
                    .base_color = read_color(document, pbr["baseColorFactor"], 4, {}),
                    .metallic = read_factor(document, pbr["metallicFactor"], 1, 1),
                    .roughness = read_factor(document, pbr["roughnessFactor"], 1, 1),
                    .emissive = read_color(document, json["emissiveFactor"], 3, Color::black()),
                    .unlit = is_unlit(json),
                    .alpha_cutoff = read_factor(document, json["alphaCutoff"], 0.5, unbounded),
                    .cull = json["doubleSided"].flag_or(false) ? CullMode::none : CullMode::back,
                    .normal_scale = static_cast<float>(json["normalTexture"]["scale"].number_or(1)),
                    .occlusion_strength = read_factor(document, json["occlusionTexture"]["strength"], 1, 1)};
  if (const Json mode = json["alphaMode"]) {
    constexpr std::array modes{AlphaMode::opaque, AlphaMode::masked, AlphaMode::blended};
    desc.alpha_mode = modes[mode.choice({"OPAQUE", "MASK", "BLEND"})];
  }
  const double strength =
      read_factor(document, json.extension("KHR_materials_emissive_strength")["emissiveStrength"], 1, unbounded);
  for (float* channel : {&desc.emissive.r, &desc.emissive.g, &desc.emissive.b}) {
    *channel = static_cast<float>(std::min(*channel * strength, unbounded));
  }
  return desc;
}

void read_layers(Document& document, Json material, MaterialDesc& desc) {
  for (const LayerFactor& factor : layer_factors) {
    if (const Json json = value_at(material, factor.key)) {
      std::visit([&](auto field) { read_layer_factor(document, json, factor.valid, desc.*field); }, factor.field);
    }
  }
  desc.clearcoat_normal_scale =
      static_cast<float>(material.extension(clearcoat_extension)["clearcoatNormalTexture"]["scale"].number_or(1));
}

/// Without loss, as KHR_materials_specular describes: at an ior of 0, the specular colour is the reflectance itself.
void read_specular_glossiness(Document& document, Json json, MaterialDesc& desc) {
  desc.base_color = read_color(document, json["diffuseFactor"], 4, {});
  desc.metallic = 0;
  desc.roughness = 1 - read_factor(document, json["glossinessFactor"], 1, 1);
  desc.ior = 0;
  desc.specular_color = read_color(document, json["specularFactor"], 3, {}, 1);
}

}  // namespace

Json specular_glossiness_of(Json material) {
  const Json json = material.extension("KHR_materials_pbrSpecularGlossiness");
  return is_unlit(material) ? json.nothing() : json;
}

MaterialDesc read_factors(Document& document, Json material) {
  MaterialDesc desc = read_core(document, material);
  if (!desc.unlit) {
    read_layers(document, material, desc);
  }
  if (const Json glossy = specular_glossiness_of(material)) {
    read_specular_glossiness(document, glossy, desc);
  }
  return desc;
}

std::vector<Json> maps_of(Json material) {
  const Json glossy = specular_glossiness_of(material);
  std::vector<Json> maps(is_unlit(material) ? 1 : map_keys.size());
  for (std::size_t slot = 0; slot < maps.size(); ++slot) {
    const auto map = material_maps[slot];
    if (glossy && map == &MaterialDesc::base_color_map) {
      maps[slot] = glossy["diffuseTexture"];
    } else if (glossy && (map == &MaterialDesc::metallic_roughness_map || map == &MaterialDesc::specular_color_map)) {
      maps[slot] = glossy["specularGlossinessTexture"];
    } else {
      maps[slot] = value_at(material, map_keys[slot]);
    }
  }
  return maps;
}

}  // namespace myriad::formats::gltf
