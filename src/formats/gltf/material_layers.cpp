#include "formats/gltf/material_layers.hpp"

#include <algorithm>

namespace myriad::formats::gltf {
namespace {

struct Layers {
  explicit Layers(Json material)
      : specular{material.extension("KHR_materials_specular")},
        transmission{material.extension("KHR_materials_transmission")},
        volume{material.extension("KHR_materials_volume")},
        clearcoat{material.extension("KHR_materials_clearcoat")},
        sheen{material.extension("KHR_materials_sheen")},
        iridescence{material.extension("KHR_materials_iridescence")},
        anisotropy{material.extension("KHR_materials_anisotropy")} {}

  Json specular;
  Json transmission;
  Json volume;
  Json clearcoat;
  Json sheen;
  Json iridescence;
  Json anisotropy;
};

bool is_unlit(Json material) { return static_cast<bool>(material.extension("KHR_materials_unlit")); }

float read_ior(Document& document, Json ior, float fallback) {
  const auto value = static_cast<float>(ior.number_or(fallback));
  if (value < 1) {
    document.warn(ior, "is under 1, and was read as 1");
  }
  return std::max(value, 1.0F);
}

MaterialDesc read_core(Document& document, Json json) {
  const Json pbr = json["pbrMetallicRoughness"];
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

void read_layers(Document& document, Json json, MaterialDesc& desc) {
  const auto read = [&](float& value, Json factor, double most = 1) {
    value = read_factor(document, factor, value, most);
  };
  const auto read_rgb = [&](Color& value, Json color, double most = 1) {
    value = read_color(document, color, 3, value, most);
  };
  const Layers layers{json};

  const Json ior = json.extension("KHR_materials_ior")["ior"];
  desc.ior = ior.number_or(1) == 0 ? 0 : read_ior(document, ior, desc.ior);
  read(desc.specular, layers.specular["specularFactor"]);
  read_rgb(desc.specular_color, layers.specular["specularColorFactor"], unbounded);

  read(desc.transmission, layers.transmission["transmissionFactor"]);
  read(desc.thickness, layers.volume["thicknessFactor"], unbounded);
  read_rgb(desc.attenuation_color, layers.volume["attenuationColor"]);
  if (const Json distance = layers.volume["attenuationDistance"]) {
    if (const auto value = static_cast<float>(distance.number()); value > 0) {
      desc.attenuation_distance = value;
    } else {
      document.warn(distance, "is not above 0, so the volume absorbs nothing");
    }
  }
  read(desc.dispersion, json.extension("KHR_materials_dispersion")["dispersion"], unbounded);

  read(desc.clearcoat, layers.clearcoat["clearcoatFactor"]);
  read(desc.clearcoat_roughness, layers.clearcoat["clearcoatRoughnessFactor"]);
  desc.clearcoat_normal_scale = static_cast<float>(layers.clearcoat["clearcoatNormalTexture"]["scale"].number_or(1));

  read_rgb(desc.sheen_color, layers.sheen["sheenColorFactor"]);
  read(desc.sheen_roughness, layers.sheen["sheenRoughnessFactor"]);

  read(desc.iridescence, layers.iridescence["iridescenceFactor"]);
  desc.iridescence_ior = read_ior(document, layers.iridescence["iridescenceIor"], desc.iridescence_ior);
  read(desc.iridescence_thickness_min, layers.iridescence["iridescenceThicknessMinimum"], unbounded);
  read(desc.iridescence_thickness_max, layers.iridescence["iridescenceThicknessMaximum"], unbounded);

  read(desc.anisotropy, layers.anisotropy["anisotropyStrength"]);
  desc.anisotropy_rotation = static_cast<float>(layers.anisotropy["anisotropyRotation"].number_or(0));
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
  const Json pbr = material["pbrMetallicRoughness"];
  if (is_unlit(material)) {
    return {pbr["baseColorTexture"]};
  }
  const Json glossy = specular_glossiness_of(material);
  const Layers layers{material};
  return {glossy ? glossy["diffuseTexture"] : pbr["baseColorTexture"],
          glossy ? glossy["specularGlossinessTexture"] : pbr["metallicRoughnessTexture"],
          material["normalTexture"],
          material["occlusionTexture"],
          material["emissiveTexture"],
          layers.specular["specularTexture"],
          glossy ? glossy["specularGlossinessTexture"] : layers.specular["specularColorTexture"],
          layers.transmission["transmissionTexture"],
          layers.volume["thicknessTexture"],
          layers.clearcoat["clearcoatTexture"],
          layers.clearcoat["clearcoatRoughnessTexture"],
          layers.clearcoat["clearcoatNormalTexture"],
          layers.sheen["sheenColorTexture"],
          layers.sheen["sheenRoughnessTexture"],
          layers.iridescence["iridescenceTexture"],
          layers.iridescence["iridescenceThicknessTexture"],
          layers.anisotropy["anisotropyTexture"]};
}

}  // namespace myriad::formats::gltf
