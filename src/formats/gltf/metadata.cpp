#include "formats/gltf/metadata.hpp"

#include <algorithm>
#include <cmath>

#include "formats/export/extension.hpp"
#include "formats/gltf/reader.hpp"

namespace myriad::formats::gltf {
namespace {

using Index = ModelData::Index;
using Metadata = ModelData::Metadata;

/// `text` is an object that holds the extras. Extras may be anything, so those that no property can hold are left out,
/// and do not fail the load.
Properties parsed(Document& document, Json extras, std::string_view text) {
  const auto starts_value = [](char letter) { return letter == ',' || letter == '[' || letter == '{'; };
  const auto values = static_cast<std::uint64_t>(std::ranges::count_if(text, starts_value));
  document.spend(extras, text.size() + (values * sizeof(Properties::Entry)));
  try {
    return Properties::from_json(text);
  } catch (const Error& error) {
    document.leave_out(extras, error.code() == ErrorCode::limit ? "it nests too deep" : "a number in it is too large");
    return {};
  }
}

Properties under_key(Document& document, std::string_view key, Json extras) {
  return parsed(document, extras, std::string{"{\""}.append(key).append("\":").append(extras.source()) + '}');
}

/// Nothing draws it, so a value of another type does not fail the load.
std::string text_of(Document& document, Json text) {
  if (text && !text.is(Kind::string)) {
    document.leave_out(text, "it is not text");
  }
  return std::string{text.is(Kind::string) ? text.text() : ""};
}

/// None if it is the default that a save would write anyway.
std::optional<double> aspect_ratio_of(Document& document, Json camera) {
  const bool is_flat = camera["type"].text() == "orthographic";
  const Json given = is_flat ? camera["orthographic"]["xmag"] : camera["perspective"]["aspectRatio"];
  if (!given) {
    return {};
  }
  const double width = given.is(Kind::number) ? number_of(given.source()) : 0;
  const double ratio = is_flat ? std::abs(width / camera["orthographic"]["ymag"].number()) : width;
  if (std::isnan(ratio) || ratio < std::numeric_limits<float>::min() || ratio > unbounded) {
    document.leave_out(given, "it gives no shape of a picture");
    return {};
  }
  return is_flat && ratio == 1 ? std::nullopt : std::optional{ratio};
}

/// Of cameras or of lights, each of which any number of nodes may name.
class MetadataReader {
 public:
  MetadataReader(Document& document, std::map<Index, Metadata>& by_node) : document_{document}, by_node_{by_node} {}

  void read(Index node, Json json, bool is_camera) {
    const auto [entry, is_new] = known_.try_emplace(json.place().offset);
    Metadata& metadata = entry->second;
    if (is_new) {
      metadata = {text_of(document_, json["name"]), read_extras(document_, json["extras"]),
                  is_camera ? aspect_ratio_of(document_, json) : std::nullopt};
    }
    if (metadata != Metadata{}) {
      document_.spend(json, (2 * sizeof metadata) + metadata.name.size());
      by_node_[node] = metadata;
    }
  }

 private:
  Document& document_;
  std::map<Index, Metadata>& by_node_;
  std::map<std::uint32_t, Metadata> known_;
};

void read_lenses_and_lights(Document& document, ModelData& model) {
  const bool is_saved = static_cast<bool>(document.root().extension(saved::extension_name));
  const Json nodes = document["nodes"];
  MetadataReader lenses{document, model.lens_metadata};
  MetadataReader lights{document, model.light_metadata};
  for (Index index = 0; index < model.nodes.size(); ++index) {
    const ModelData::Node& node = model.nodes[index];
    if (!node.lens && !node.light && !is_saved) {
      continue;
    }
    const Json json = nodes.at(index);
    if (node.lens) {
      lenses.read(index, json["camera"].entry_in(document["cameras"]), true);
    } else if (const Json lens = json.extension(saved::extension_name)["lens"]; lens.is(Kind::object)) {
      lenses.read(index, lens, false);  // of a kind that glTF lacks
    }
    if (node.light) {
      lights.read(index, light_of(document, json), false);
    }
  }
}

}  // namespace

Properties read_extras(Document& document, Json extras) {
  if (!extras) {
    return {};
  }
  return extras.is(Kind::object) ? parsed(document, extras, extras.source())
                                 : under_key(document, bare_extras_key, extras);
}

Properties read_mesh_extras(Document& document, Json mesh) {
  Properties properties = read_extras(document, mesh["extras"]);
  const auto morphs = [](Json primitive) { return primitive["targets"].size() != 0; };
  if (!properties[target_names_key].list().empty() && std::ranges::any_of(mesh["primitives"].items(), morphs)) {
    properties.erase(target_names_key);
  }
  return properties;
}

Properties with_extras(Document& document, Properties properties, std::string_view key, Json extras) {
  if (const PropertyValue value = extras ? under_key(document, key, extras)[key] : PropertyValue{};
      !value.is_null() && value != Properties{}) {
    document.spend(extras, properties.json().size() + (properties.size() * sizeof(Properties::Entry)));  // a copy
    properties.set(std::string{key}, value);
  }
  return properties;
}

void read_metadata(Document& document, ModelData& model) {
  const Json asset = document["asset"];
  model.copyright = text_of(document, asset["copyright"]);
  model.properties = with_extras(document, read_extras(document, asset["extras"]), root_extras_key, document["extras"]);
  const auto extras_of = [&](const char* list, std::size_t index) {
    return index < document[list].size() ? read_extras(document, document[list].at(index)["extras"]) : Properties{};
  };
  for (std::size_t index = 0; index < model.materials.size(); ++index) {
    model.materials[index].desc.properties = extras_of("materials", index);
  }
  for (std::size_t index = 0; index < model.skins.size(); ++index) {
    model.skins[index].name = text_of(document, document["skins"].at(index)["name"]);
    model.skins[index].properties = extras_of("skins", index);
  }
  for (std::size_t index = 0; index < model.clips.size(); ++index) {
    model.clips[index].properties = extras_of("animations", index);
  }
  for (std::size_t index = 0; index < model.scenes.size(); ++index) {
    model.scenes[index].properties = extras_of("scenes", index);
  }
  read_lenses_and_lights(document, model);
}

}  // namespace myriad::formats::gltf
