#include <algorithm>

#include "formats/gltf/material_layers.hpp"
#include "formats/gltf/textures.hpp"

namespace myriad::formats::gltf {
namespace {

/// Which of OpenGL's constants a sampler's field holds.
std::size_t code_index(Json field, std::span<const int> codes, std::size_t fallback) {
  if (!field) {
    return fallback;
  }
  const auto found = std::ranges::find_if(codes, [&](int code) { return std::cmp_equal(code, field.integer()); });
  if (found == codes.end()) {
    field.fail("{} is not one of its values", field.integer());
  }
  return static_cast<std::size_t>(found - codes.begin());
}

/// By default, linear and repeating.
Sampler read_sampler(Json json) {
  const std::size_t minify = code_index(json["minFilter"], minify_codes, minify_codes.size() - 1);
  return {.magnify = static_cast<Filter>(code_index(json["magFilter"], magnify_codes, 1)),
          .minify = static_cast<Filter>(minify % 2),
          .mipmaps = static_cast<MipFilter>(minify / 2),
          .wrap_u = static_cast<Wrap>(code_index(json["wrapS"], wrap_codes, 0)),
          .wrap_v = static_cast<Wrap>(code_index(json["wrapT"], wrap_codes, 0))};
}

Vec2 read_vec2(Json json, double fallback) {
  const auto [x, y] = json.numbers_or<2>({fallback, fallback});
  return Vec2{DVec2{x, y}};
}

std::uint64_t tex_coord_of(Json map) {
  return map.extension("KHR_texture_transform")["texCoord"].integer_or(map["texCoord"].integer_or(0));
}

/// Sets 0 and 1 keep their places. A higher set takes a place that no map needs, while there is one.
UvSources choose_uv_sources(std::span<const Json> maps) {
  UvSources sources = usual_uv_sources;
  const auto is_needed = [&](std::uint64_t set) {
    return std::ranges::any_of(maps, [&](Json map) { return map && tex_coord_of(map) == set; });
  };
  for (const Json map : maps) {
    if (map && std::ranges::count(sources, tex_coord_of(map)) == 0) {
      if (const auto spare = std::ranges::find_if_not(sources.rbegin(), sources.rend(), is_needed);
          spare != sources.rend()) {
        *spare = tex_coord_of(map);
      }
    }
  }
  return sources;
}

class MaterialReader {
 public:
  explicit MaterialReader(Document& document) : document_{document}, texture_of_image_(document["images"].size()) {}

  ModelData::Material read(Json json) {
    ModelData::Material material{read_factors(document_, json)};
    if (const Json levels = json.extension("MSFT_lod")) {
      document_.warn(levels, "a material's own levels are skipped; the finest is used");
    }
    const std::vector<Json> maps = maps_of(json);
    const UvSources sources = needs.uv_sources.emplace_back(choose_uv_sources(maps));
    for (std::size_t slot = 0; slot < maps.size(); ++slot) {
      if (maps[slot]) {
        material.textures[slot] = read_map(maps[slot], sources, material.desc.*material_maps[slot]);
      }
    }
    return material;
  }

  MaterialNeeds needs;

 private:
  std::optional<ModelData::Index> read_map(Json json, UvSources sources, TextureMap& map) {
    const Json texture = json["index"].entry_in(document_["textures"]);
    const auto is_lacking = [](const auto& extension) { return is_lacking_image_extension(extension.first); };
    if (!best_source_of(texture) && std::ranges::none_of(texture["extensions"].members(), is_lacking)) {
      document_.warn(texture, "has no source, so materials draw without it");
      return {};
    }
    if (std::ranges::count(sources, tex_coord_of(json)) == 0) {
      document_.warn(json, "skipped, as the material's other maps already take two sets of UVs");
      return {};
    }
    const Json transform = json.extension("KHR_texture_transform");
    map = {.sampler = texture["sampler"] ? read_sampler(texture["sampler"].entry_in(document_["samplers"])) : Sampler{},
           .uv_set = static_cast<std::uint8_t>(sources[0] == tex_coord_of(json) ? 0 : 1),
           .offset = read_vec2(transform["offset"], 0),
           .rotation = static_cast<float>(transform["rotation"].number_or(0)),
           .scale = read_vec2(transform["scale"], 1)};
    return texture_of(texture);
  }

  /// Images that name the same bytes share a texture.
  ModelData::Index texture_of(Json texture) {
    const auto next = static_cast<ModelData::Index>(needs.textures.size());
    ModelData::Index number = next;
    if (const Json source = best_source_of(texture)) {
      std::optional<ModelData::Index>& known = texture_of_image_[source.index_in(document_["images"])];
      if (!known) {
        const Json image = source.entry_in(document_["images"]);
        const std::string_view place = image["bufferView"] ? "" : image["uri"].text_or("");
        known = texture_at_place_.try_emplace({place, image["bufferView"].integer_or(0)}, next).first->second;
      }
      number = *known;
    }
    if (number == next) {
      needs.textures.push_back(texture);
    }
    return number;
  }

  Document& document_;
  std::vector<std::optional<ModelData::Index>> texture_of_image_;
  std::map<std::pair<std::string_view, std::uint64_t>, ModelData::Index> texture_at_place_;
};

}  // namespace

float read_factor(Document& document, Json factor, double fallback, double most) {
  const double value = factor.number_or(fallback);
  if (value < 0 || value > most) {
    document.warn(factor, "is out of range, and was clamped");
  }
  return static_cast<float>(std::clamp(value, 0.0, most));
}

Color read_color(Document& document, Json color, std::size_t channels, Color fallback, double most) {
  if (!color) {
    return fallback;
  }
  color.expect_numbers(channels);
  const auto channel = [&](std::size_t index) {
    return read_factor(document, color.at(index), 0, index < 3 ? most : 1);
  };
  return {channel(0), channel(1), channel(2), channels == 4 ? channel(3) : 1};
}

MaterialNeeds read_materials(Document& document, ModelData& model) {
  MaterialReader reader{document};
  document.spend(document["materials"], document["materials"].size() * sizeof(ModelData::Material));
  for (const Json material : document["materials"].items()) {
    model.materials.push_back(reader.read(material));
  }
  return std::move(reader.needs);
}

}  // namespace myriad::formats::gltf
