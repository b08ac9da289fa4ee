#include <algorithm>

#include "formats/export/output.hpp"
#include "scene/map_names.hpp"

namespace myriad::formats::saved {
namespace {

using gltf::pbr_object;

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
  const auto place = [](auto value) { return static_cast<std::size_t>(value); };
  return {{"magFilter", gltf::magnify_codes[place(sampler.magnify)]},
          {"minFilter", gltf::minify_codes[(2 * place(sampler.mipmaps)) + place(sampler.minify)]},
          {"wrapS", gltf::wrap_codes[place(sampler.wrap_u)]},
          {"wrapT", gltf::wrap_codes[place(sampler.wrap_v)]}};
}

/// Writes all that glTF can hold. `plain_` is what a reader gets from that, and our extension holds the differences.
class MaterialWriter {
 public:
  MaterialWriter(const ModelData::Material& material, Output& output) : material_{material}, output_{output} {}

  Tree write(double metres_per_unit) {
    write_core();
    write_emission();
    if (!plain_.unlit) {
      write_layers(metres_per_unit);
    }
    Tree maps = Tree::object();
    for (std::size_t slot = 0; slot < material_maps.size(); ++slot) {
      const TextureMap& map = desc_.*material_maps[slot];
      const std::optional<Index> texture = material_.textures[slot];
      const bool has_place = texture && slot < (plain_.unlit ? 1 : gltf::map_keys.size());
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
    maps.update(differences(desc_, plain_));
    output_.extend(json_, std::move(maps));
    return std::move(json_);
  }

 private:
  Tree& at(gltf::MaterialKey place) {
    if (place.object.empty()) {
      return json_[place.key];
    }
    return (place.object == pbr_object ? json_[pbr_object] : output_.extension(json_, place.object))[place.key];
  }

  void write_core() {
    const Color& color = desc_.base_color;
    const bool additive = desc_.alpha_mode == AlphaMode::additive;
    plain_.base_color = {std::min(color.r, 1.F), std::min(color.g, 1.F), std::min(color.b, 1.F), color.a};
    plain_.unlit = desc_.unlit || (additive && !desc_.lit_when_additive);
    plain_.alpha_mode = additive ? AlphaMode::blended : desc_.alpha_mode;
    set_name(json_, desc_.name);
    set_extras(json_, desc_.properties);
    json_[pbr_object] = {{"baseColorFactor", encoded(plain_.base_color)},
                         {"metallicFactor", desc_.metallic},
                         {"roughnessFactor", desc_.roughness}};
    if (plain_.unlit) {
      output_.extension(json_, "KHR_materials_unlit");
    }
    if (plain_.alpha_mode == AlphaMode::masked) {
      json_["alphaMode"] = "MASK";
      json_["alphaCutoff"] = plain_.alpha_cutoff = desc_.alpha_cutoff;
    } else if (plain_.alpha_mode == AlphaMode::blended) {
      json_["alphaMode"] = "BLEND";
    }
    if (desc_.cull != CullMode::back) {
      plain_.cull = CullMode::none;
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
    plain_.emissive = {factor.r * strength, factor.g * strength, factor.b * strength};
    json_["emissiveFactor"] = rgb(factor);
    if (strength != 1) {
      at({"KHR_materials_emissive_strength", "emissiveStrength"}) = strength;
    }
  }

  void write_layers(double metres_per_unit) {
    MaterialDesc in_metres = desc_;
    in_metres.attenuation_distance =
        std::max(desc_.attenuation_distance * static_cast<float>(metres_per_unit), std::numeric_limits<float>::min());
    for (const gltf::LayerFactor& factor : gltf::layer_factors) {
      std::visit([&](auto field) { write_factor(factor.key, in_metres.*field, plain_.*field); }, factor.field);
    }
  }

  void write_factor(gltf::MaterialKey key, float value, float& plain) {
    if (value != plain) {
      at(key) = plain = value;
    }
  }

  void write_factor(gltf::MaterialKey key, const Color& color, Color& plain) {
    if (const Color opaque{color.r, color.g, color.b}; opaque != plain) {
      at(key) = rgb(plain = opaque);
    }
  }

  void write_map(std::size_t slot) {
    const TextureMap& map = desc_.*material_maps[slot];
    const std::size_t sampler = output_.share("samplers", sampler_of(map.sampler));
    Tree& json = at(gltf::map_keys[slot]);
    json["index"] = output_.share_texture(*material_.textures[slot], sampler);
    if (map.uv_set != 0) {
      json["texCoord"] = map.uv_set;
    }
    if (Tree transform = differences(map, {.uv_set = map.uv_set}); !transform.empty()) {
      output_.extension(json, "KHR_texture_transform") = std::move(transform);
    }
    for (const MapFactor& extra : map_factors) {
      if (extra.map == material_maps[slot] && desc_.*extra.factor != 1) {
        json[extra.key] = plain_.*extra.factor = desc_.*extra.factor;
      }
    }
  }

  const ModelData::Material& material_;
  const MaterialDesc& desc_ = material_.desc;
  Output& output_;
  MaterialDesc plain_;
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
