#include <algorithm>

#include "formats/export/output.hpp"
#include "scene/map_names.hpp"

namespace myriad::formats::saved {
namespace {

/// Where glTF keeps a value: in an extension of the material, or in `core`, or with an empty layer, in the material.
struct Place {
  std::string_view layer;
  const char* key;
};
constexpr std::string_view core = "pbrMetallicRoughness";
constexpr std::string_view specular = "KHR_materials_specular";
constexpr std::string_view transmission = "KHR_materials_transmission";
constexpr std::string_view volume = "KHR_materials_volume";
constexpr std::string_view clearcoat = "KHR_materials_clearcoat";
constexpr std::string_view sheen = "KHR_materials_sheen";
constexpr std::string_view iridescence = "KHR_materials_iridescence";
constexpr std::string_view anisotropy = "KHR_materials_anisotropy";

/// In the order of `material_maps`, as far as glTF has them.
constexpr auto map_places = std::to_array<Place>({{core, "baseColorTexture"},
                                                  {core, "metallicRoughnessTexture"},
                                                  {"", "normalTexture"},
                                                  {"", "occlusionTexture"},
                                                  {"", "emissiveTexture"},
                                                  {specular, "specularTexture"},
                                                  {specular, "specularColorTexture"},
                                                  {transmission, "transmissionTexture"},
                                                  {volume, "thicknessTexture"},
                                                  {clearcoat, "clearcoatTexture"},
                                                  {clearcoat, "clearcoatRoughnessTexture"},
                                                  {clearcoat, "clearcoatNormalTexture"},
                                                  {sheen, "sheenColorTexture"},
                                                  {sheen, "sheenRoughnessTexture"},
                                                  {iridescence, "iridescenceTexture"},
                                                  {iridescence, "iridescenceThicknessTexture"},
                                                  {anisotropy, "anisotropyTexture"}});

constexpr auto layer_factors = std::to_array<std::pair<float MaterialDesc::*, Place>>(
    {{&MaterialDesc::ior, {"KHR_materials_ior", "ior"}},
     {&MaterialDesc::specular, {specular, "specularFactor"}},
     {&MaterialDesc::transmission, {transmission, "transmissionFactor"}},
     {&MaterialDesc::thickness, {volume, "thicknessFactor"}},
     {&MaterialDesc::attenuation_distance, {volume, "attenuationDistance"}},
     {&MaterialDesc::dispersion, {"KHR_materials_dispersion", "dispersion"}},
     {&MaterialDesc::clearcoat, {clearcoat, "clearcoatFactor"}},
     {&MaterialDesc::clearcoat_roughness, {clearcoat, "clearcoatRoughnessFactor"}},
     {&MaterialDesc::sheen_roughness, {sheen, "sheenRoughnessFactor"}},
     {&MaterialDesc::iridescence, {iridescence, "iridescenceFactor"}},
     {&MaterialDesc::iridescence_ior, {iridescence, "iridescenceIor"}},
     {&MaterialDesc::iridescence_thickness_min, {iridescence, "iridescenceThicknessMinimum"}},
     {&MaterialDesc::iridescence_thickness_max, {iridescence, "iridescenceThicknessMaximum"}},
     {&MaterialDesc::anisotropy, {anisotropy, "anisotropyStrength"}},
     {&MaterialDesc::anisotropy_rotation, {anisotropy, "anisotropyRotation"}}});

constexpr auto layer_colors = std::to_array<std::pair<Color MaterialDesc::*, Place>>(
    {{&MaterialDesc::specular_color, {specular, "specularColorFactor"}},
     {&MaterialDesc::attenuation_color, {volume, "attenuationColor"}},
     {&MaterialDesc::sheen_color, {sheen, "sheenColorFactor"}}});

/// glTF keeps these in a map's reference, so only along with the map.
struct MapFactor {
  TextureMap MaterialDesc::* map;
  float MaterialDesc::* factor;
  const char* key;
};
constexpr auto map_factors =
    std::to_array<MapFactor>({{&MaterialDesc::normal_map, &MaterialDesc::normal_scale, "scale"},
                              {&MaterialDesc::occlusion_map, &MaterialDesc::occlusion_strength, "strength"},
                              {&MaterialDesc::clearcoat_normal_map, &MaterialDesc::clearcoat_normal_scale, "scale"}});

Tree sampler_of(const Sampler& sampler) {
  constexpr int nearest = 9728;
  constexpr int nearest_mipmap_nearest = 9984;
  constexpr std::array wraps{10497, 33648, 33071};
  const int minify = static_cast<int>(sampler.minify);
  const int mipmaps = static_cast<int>(sampler.mipmaps);
  return {{"magFilter", nearest + static_cast<int>(sampler.magnify)},
          {"minFilter", minify + (mipmaps == 0 ? nearest : nearest_mipmap_nearest + (2 * (mipmaps - 1)))},
          {"wrapS", wraps[static_cast<std::size_t>(sampler.wrap_u)]},
          {"wrapT", wraps[static_cast<std::size_t>(sampler.wrap_v)]}};
}

/// Writes what glTF can say, and keeps in `said_` what a reader gets from that.
class MaterialWriter {
 public:
  MaterialWriter(const ModelData::Material& material, Output& output) : material_{material}, output_{output} {}

  Tree write(double metres_per_unit) {
    write_core();
    write_emission();
    if (!said_.unlit) {
      write_layers(metres_per_unit);
    }
    Tree maps = Tree::object();
    for (std::size_t slot = 0; slot < material_maps.size(); ++slot) {
      const TextureMap& map = desc_.*material_maps[slot];
      const std::optional<Index> texture = material_.textures[slot];
      const bool has_place = texture && slot < (said_.unlit ? 1 : map_places.size());
      if (has_place) {
        write_map(slot);
      }
      if (has_place ? map.sampler.anisotropy != Sampler{}.anisotropy : texture || map != TextureMap{}) {
        Tree& entry = maps[detail::material_map_names[slot]] = differences(map);
        entry.update(differences(map.sampler));
        if (texture) {
          entry["image"] = *texture;
        }
      }
    }
    maps.update(differences(desc_, said_));
    output_.extend(json_, std::move(maps));
    return std::move(json_);
  }

 private:
  Tree& at(Place place) {
    if (place.layer.empty()) {
      return json_[place.key];
    }
    return (place.layer == core ? json_[core] : output_.extension(json_, place.layer))[place.key];
  }

  void write_core() {
    const Color& color = desc_.base_color;
    const bool additive = desc_.alpha_mode == AlphaMode::additive;
    said_.base_color = {std::min(color.r, 1.F), std::min(color.g, 1.F), std::min(color.b, 1.F), color.a};
    said_.unlit = desc_.unlit || (additive && !desc_.lit_when_additive);
    said_.alpha_mode = additive ? AlphaMode::blended : desc_.alpha_mode;
    set_name(json_, desc_.name);
    set_extras(json_, desc_.properties);
    json_[core] = {{"baseColorFactor", encoded(said_.base_color)},
                   {"metallicFactor", desc_.metallic},
                   {"roughnessFactor", desc_.roughness}};
    if (said_.unlit) {
      output_.extension(json_, "KHR_materials_unlit");
    }
    if (said_.alpha_mode == AlphaMode::masked) {
      json_["alphaMode"] = "MASK";
      json_["alphaCutoff"] = said_.alpha_cutoff = desc_.alpha_cutoff;
    } else if (said_.alpha_mode == AlphaMode::blended) {
      json_["alphaMode"] = "BLEND";
    }
    if (desc_.cull != CullMode::back) {
      said_.cull = CullMode::none;
      json_["doubleSided"] = true;
    }
  }

  /// The strength is a power of two, so dividing by it loses nothing.
  void write_emission() {
    const Color& color = desc_.emissive;
    const float peak = std::max({color.r, color.g, color.b});
    if (peak == 0 || peak > 0x1p127F) {
      return;
    }
    const float strength = peak <= 1 ? 1 : std::ldexp(1.F, std::min(std::ilogb(peak) + 1, 127));
    const Color factor{color.r / strength, color.g / strength, color.b / strength};
    said_.emissive = {factor.r * strength, factor.g * strength, factor.b * strength};
    json_["emissiveFactor"] = rgb(factor);
    if (strength != 1) {
      at({"KHR_materials_emissive_strength", "emissiveStrength"}) = strength;
    }
  }

  void write_layers(double metres_per_unit) {
    MaterialDesc in_metres = desc_;
    in_metres.attenuation_distance =
        std::max(desc_.attenuation_distance * static_cast<float>(metres_per_unit), std::numeric_limits<float>::min());
    for (const auto& [factor, place] : layer_factors) {
      if (in_metres.*factor != said_.*factor) {
        at(place) = said_.*factor = in_metres.*factor;
      }
    }
    for (const auto& [field, place] : layer_colors) {
      const Color& color = desc_.*field;
      if (const Color opaque{color.r, color.g, color.b}; opaque != said_.*field) {
        at(place) = rgb(said_.*field = opaque);
      }
    }
  }

  void write_map(std::size_t slot) {
    const TextureMap& map = desc_.*material_maps[slot];
    const std::size_t sampler = output_.share("samplers", sampler_of(map.sampler));
    Tree& json = at(map_places[slot]);
    json["index"] = output_.share_texture(*material_.textures[slot], sampler);
    if (map.uv_set != 0) {
      json["texCoord"] = map.uv_set;
    }
    if (Tree transform = differences(map, {.uv_set = map.uv_set}); !transform.empty()) {
      output_.extension(json, "KHR_texture_transform") = std::move(transform);
    }
    for (const MapFactor& extra : map_factors) {
      if (extra.map == material_maps[slot] && desc_.*extra.factor != 1) {
        json[extra.key] = said_.*extra.factor = desc_.*extra.factor;
      }
    }
  }

  const ModelData::Material& material_;
  const MaterialDesc& desc_ = material_.desc;
  Output& output_;
  MaterialDesc said_;
  Tree json_ = Tree::object();
};

}  // namespace

void write_materials(const ModelData& model, Output& output) {
  for (std::size_t image = 0; image < model.textures.size(); ++image) {
    std::ignore = output.share_texture(image, output.share("samplers", sampler_of({})));
  }
  for (const ModelData::Material& material : model.materials) {
    output.add("materials", MaterialWriter{material, output}.write(model.metres_per_unit));
  }
}

}  // namespace myriad::formats::saved
