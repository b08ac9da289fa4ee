#include "formats/export/restore.hpp"

#include <algorithm>

#include "formats/export/extension.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/primitive.hpp"
#include "formats/gltf/stored_levels.hpp"
#include "formats/gltf/textures.hpp"
#include "scene/map_names.hpp"

namespace myriad::formats::saved {
namespace {

using gltf::Document;
using Index = ModelData::Index;

Json extension_of(const Document& document) { return document.root().extension(extension_name); }

template <class Names>
std::size_t choice(Json json, const Names& names) {
  const auto found = std::ranges::find(names, json.text());
  if (found == names.end()) {
    json.fail("{} is not one of its values", quote(json.text()));
  }
  return static_cast<std::size_t>(found - names.begin());
}

template <class Value>
Value decoded(Json json) {
  if constexpr (std::is_enum_v<Value>) {
    return static_cast<Value>(choice(json, names_of(Value{})));
  } else if constexpr (std::is_same_v<Value, bool>) {
    return json.flag_or(false);
  } else if constexpr (std::is_floating_point_v<Value>) {
    const bool endless = json.is(Kind::string) && json.text() == infinity_word;
    return endless ? std::numeric_limits<Value>::infinity() : static_cast<Value>(json.number());
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(json.integer(0, std::numeric_limits<Value>::max()));
  } else {
    Numbers<Value> numbers{};
    json.expect_numbers(numbers.size());
    std::ranges::transform(json.items(), numbers.begin(), decoded<typename Numbers<Value>::value_type>);
    return std::bit_cast<Value>(numbers);
  }
}

template <class Record>
void read_fields(Json json, Record& record) {
  for_each_field<Record>([&]<class Value>(const char* name, Value Record::* field) {
    if (const Json value = json[name]) {
      record.*field = decoded<Value>(value);
    }
  });
}

template <class... Kinds>
void read_choice(Json json, std::optional<std::variant<Kinds...>>& result) {
  if (json) {
    const std::array<std::variant<Kinds...>, sizeof...(Kinds)> kinds{Kinds{}...};
    result = kinds[choice(json["type"], names_of(kinds[0]))];
    std::visit([&](auto& any) { read_fields(json, any); }, *result);
  }
}

std::optional<Index> optional_index(Json json, Json list) {
  return json ? std::optional{json.index_in(list)} : std::nullopt;
}

template <class Value>
std::vector<Value> read_values(Document& document, Json use, gltf::Encodings encodings = gltf::encoding::float32) {
  const gltf::Accessor& accessor = document.accessor(use);
  accessor.expect(use, {accessor_type<Value>}, encodings);
  if (accessor.bytes.empty()) {
    return {};
  }
  document.spend(use, std::uint64_t{accessor.count} * sizeof(Value));
  return accessor.read_finite<Value>(use);
}

/// Those of a primitive or of a morph target.
struct Attributes {
  Json json;
  std::set<std::string_view> named{};  ///< They hold the user's, whatever they are called.
  std::set<std::string> asked{};

  /// The model's own values, which have an underscore before their name if glTF does not allow them.
  Json own(const std::string& name) {
    const auto find = [&](const std::string& key) {
      return named.contains(key) ? json.nothing() : json[*asked.insert(key).first];
    };
    const Json valid = find(name);
    const Json exact = find('_' + name);
    return exact ? exact : valid;
  }
};

/// Of a mesh or of a morph target.
template <class Mesh>
void read_attributes(Document& document, Attributes& attributes, std::size_t vertex_count, Mesh& mesh) {
  for_each_attribute(mesh, [&]<class Value>(const char* name, std::vector<Value>& values) {
    if (const Json use = attributes.own(name)) {
      static_cast<void>(gltf::vertex_accessor(document, use, vertex_count));
      values = read_values<Value>(document, use);
    }
  });
}

std::vector<JointWeights> read_skin_set(Document& document, gltf::SkinSet set, std::size_t vertex_count) {
  const std::vector<Vec4> joints = read_values<Vec4>(document, set.joints, gltf::encoding::uint16);
  const std::vector<Vec4> weights = read_values<Vec4>(document, set.weights);
  if (joints.size() != vertex_count || weights.size() != vertex_count) {
    set.joints.fail("it and its weights must have an element for each of the {} vertices", vertex_count);
  }
  std::vector<JointWeights> result(vertex_count);
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    result[vertex] = {std::bit_cast<std::array<std::uint16_t, 4>>(glm::vec<4, std::uint16_t>{joints[vertex]}),
                      weights[vertex]};
  }
  return result;
}

/// `entry` is the mesh's in our extension.
void read_arrays(Document& document, Json entry, Json primitive, ModelData::Mesh& mesh) {
  MeshData& data = mesh.data;
  const Json attributes = primitive["attributes"];
  const std::size_t count = document.accessor(attributes["POSITION"].required()).count;
  document.add_vertices(primitive, count);
  Attributes of_mesh{attributes, stored_attribute_names(entry["attributes"])};
  read_attributes(document, of_mesh, count, data);
  if (data.positions.empty()) {
    attributes["POSITION"].fail("has no data");
  }
  const std::vector<gltf::SkinSet> sets = gltf::skin_sets(attributes);
  for (std::size_t set = 0; set < std::min<std::size_t>(sets.size(), 2); ++set) {
    const Json weights = of_mesh.own("WEIGHTS_" + std::to_string(set));
    of_mesh.asked.insert("JOINTS_" + std::to_string(set));
    (set == 0 ? data.skin0 : data.skin1) = read_skin_set(document, {sets[set].joints, weights}, count);
  }
  of_mesh.named.insert(of_mesh.asked.begin(), of_mesh.asked.end());
  restore_named_attributes(document, entry["attributes"], attributes, std::move(of_mesh.named), data);
  if (primitive["targets"].size() < data.morph_targets.size()) {
    primitive["targets"].fail("must have {} entries", data.morph_targets.size());
  }
  for (std::size_t target = 0; target < data.morph_targets.size(); ++target) {
    Attributes of_target{primitive["targets"].at(target)};
    read_attributes(document, of_target, count, data.morph_targets[target]);
  }
  if (primitive["indices"]) {
    data.indices = gltf::read_indices(document, primitive["indices"], count);
  }
  mesh.levels = gltf::read_stored_levels(document, primitive, data);
}

void restore_node(Document& document, Json json, ModelData::Node& node) {
  if (json["rotation"] && !json["matrix"]) {
    node.rotation = decoded<Quat>(json["rotation"]);  // scaling it to length 1 may have changed its last bits
  }
  node.skin = optional_index(json["skin"], document["skins"]);
  const Json ours = json.extension(extension_name);
  if (!ours) {
    return;
  }
  read_fields(ours, node);
  read_choice(ours["light"], node.light);
  read_choice(ours["lens"], node.lens);
  if (ours["matrix"]) {
    node.matrix = decoded<DMat4>(ours["matrix"]);
  }
  if (ours["skin"]) {
    node.skin = ours["skin"].index_in(document["skins"]);
  }
  if (ours["copies"]) {
    if (node.copies.empty()) {
      document.add_nodes(ours["copies"], document.accessor(ours["copies"]).count);
    }
    node.copies = read_values<Mat4>(document, ours["copies"]);
  }
  if (const Json weights = ours["weights"]) {
    node.weights = gltf::read_morph_weights(weights, weights.size());
  }
  if (ours["parts"]) {
    const Json lists = extension_of(document);
    node.parts.clear();
    for (const Json part : ours["parts"].items()) {
      node.parts.push_back(
          {optional_index(part["mesh"], lists["meshes"]), optional_index(part["material"], document["materials"]),
           optional_index(part["levels"], lists["level_groups"]), optional_index(part["swaps"], lists["swaps"])});
    }
  }
}

void restore_groups_and_swaps(const Document& document, ModelData& model) {
  const Json ours = extension_of(document);
  for (const Json json : ours["level_groups"].items()) {
    ModelData::LevelGroup& group = model.level_groups.emplace_back();
    read_fields(json, group);
    if (const Json band = json["hysteresis"]) {
      group.hysteresis = decoded<float>(band);
    }
    for (const Json level : json["levels"].items()) {
      read_fields(
          level, group.levels.emplace_back(ModelData::Level{level["mesh"].index_in(ours["meshes"]),
                                                            optional_index(level["material"], document["materials"])}));
    }
  }
  for (const Json json : ours["swaps"].items()) {
    ModelData::Swaps& swaps = model.swaps.emplace_back();
    for (const Json pair : json.items()) {
      if (pair.size() != 2) {
        pair.fail("must be a variant and a material");
      }
      swaps[decoded<Index>(pair.at(0))] = pair.at(1).index_in(document["materials"]);
    }
  }
}

void drop_stand_ins(const Document& document, ModelData& model) {
  const Json ours = extension_of(document);
  model.nodes.resize(model.nodes.size() - ours["stand_ins"].integer(0, model.nodes.size()));
  const auto is_stand_in = [&](Index node) { return node >= model.nodes.size(); };
  for (Index node = 0; node < model.nodes.size(); ++node) {
    for (const Index child : model.nodes[node].children) {
      if (is_stand_in(child) && model.light_metadata.contains(child)) {  // it turned the node's light
        model.light_metadata[node] = model.light_metadata.extract(child).mapped();
      }
    }
    std::erase_if(model.nodes[node].children, is_stand_in);
  }
  if (const Json roots = ours["roots"]) {
    model.scenes.resize(roots.size());
    for (std::size_t scene = 0; scene < roots.size(); ++scene) {
      model.scenes[scene].roots.clear();
      for (const Json root : roots.at(scene).items()) {
        model.scenes[scene].roots.push_back(root.index_in(document["nodes"]));
      }
    }
  }
}

}  // namespace

bool is_intact(Document& document) {
  const Json ours = extension_of(document);
  if (!ours) {
    return false;
  }
  if (ours["version"].integer(1) > version) {
    document.warn(ours, "skipped, as a later version of Myriad wrote it; the file is read as plain glTF");
    return false;
  }
  const auto kept_length = [&](const char* list) { return ours["counts"][list].integer() == document[list].size(); };
  const auto is_foreign = [](Json name) { return name.text() != gltf::webp_extension; };
  if (std::ranges::any_of(document["extensionsRequired"].items(), is_foreign) ||
      !std::ranges::all_of(counted_lists, kept_length)) {
    document.warn(ours, "skipped, as another program has changed the file; it is read as plain glTF");
    return false;
  }
  return true;
}

void restore_materials(const Document& document, std::vector<Json>& textures, ModelData& model) {
  const std::vector<Json> used = std::exchange(textures, {});
  for (std::size_t image = 0; image < document["images"].size(); ++image) {
    if (image >= document["textures"].size() ||
        gltf::best_source_of(document["textures"].at(image)).integer() != image) {
      document["textures"].fail("must start with an entry for each image, in their order");
    }
    textures.push_back(document["textures"].at(image));
  }
  for (std::size_t index = 0; index < model.materials.size(); ++index) {
    ModelData::Material& material = model.materials[index];
    const Json ours = document["materials"].at(index).extension(extension_name);
    read_fields(ours, material.desc);
    for (std::size_t slot = 0; slot < material_maps.size(); ++slot) {
      std::optional<Index>& texture = material.textures[slot];
      if (const Json json = ours[detail::material_map_names[slot]]) {
        TextureMap& map = material.desc.*material_maps[slot] = {};
        read_fields(json, map);
        read_fields(json, map.sampler);
        texture = optional_index(json["image"], document["images"]);
      } else if (texture) {
        texture = gltf::best_source_of(used[*texture]).index_in(document["images"]);
      }
    }
  }
}

std::vector<gltf::FileMesh> restore_meshes(Document& document, ModelData& model) {
  const auto positions_of = [](Json primitive) { return primitive["attributes"]["POSITION"].integer(); };
  std::map<std::uint64_t, Index> mesh_with_positions;
  std::vector<Properties> shared;
  for (const Json json : document["meshes"].items()) {
    shared.push_back(gltf::read_mesh_extras(document, json));
  }
  for (const Json entry : extension_of(document)["meshes"].items()) {
    document.spend(entry, sizeof(ModelData::Mesh) + (entry["targets"].size() * sizeof(MorphTarget)));
    ModelData::Mesh mesh{std::string{entry["name"].text_or("")}, {.topology = decoded<Topology>(entry["topology"])}};
    for (const Json name : entry["targets"].items()) {
      mesh.data.morph_targets.push_back({std::string{name.text()}});
    }
    mesh.properties = gltf::read_extras(document, entry["extras"]);
    if (entry["mesh"]) {
      const Json primitive = entry["primitive"].entry_in(entry["mesh"].entry_in(document["meshes"])["primitives"]);
      read_arrays(document, entry, primitive, mesh);
      if (!entry["extras"]) {
        mesh.properties = gltf::with_extras(document, shared[entry["mesh"].index_in(document["meshes"])],
                                            gltf::primitive_extras_key, primitive["extras"]);
      }
      mesh_with_positions[positions_of(primitive)] = static_cast<Index>(model.meshes.size());
    }
    model.meshes.push_back(std::move(mesh));
  }
  std::vector<gltf::FileMesh> meshes;
  for (const Json json : document["meshes"].items()) {
    gltf::FileMesh& made = meshes.emplace_back();
    for (const Json primitive : json["primitives"].items()) {
      const auto found = mesh_with_positions.find(positions_of(primitive));
      if (found == mesh_with_positions.end()) {
        primitive.fail("is none of the meshes that {} lists", extension_name);
      }
      made.parts.push_back({found->second, optional_index(primitive["material"], document["materials"])});
      made.target_count = primitive["targets"].size();
      std::ignore = primitive["extras"];  // its mesh has them, so they are not lost
    }
  }
  return meshes;
}

void restore_nodes(Document& document, ModelData& model) {
  const Json ours = extension_of(document);
  model.name = ours["name"].text_or("");
  read_fields(ours, model);
  restore_groups_and_swaps(document, model);
  drop_stand_ins(document, model);
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    restore_node(document, document["nodes"].at(node), model.nodes[node]);
  }
  for (const Json clip : ours["empty_clips"].items()) {
    const auto place = static_cast<std::ptrdiff_t>(clip["index"].integer(0, model.clips.size()));
    model.clips.insert(model.clips.begin() + place,
                       {std::string{clip["name"].text_or("")}, {}, gltf::read_extras(document, clip["extras"])});
  }
}

}  // namespace myriad::formats::saved
