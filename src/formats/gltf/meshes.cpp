// Which of the model's meshes and materials each of the file's primitives has.
#include <algorithm>
#include <numeric>
#include <set>

#include "formats/gltf/compression.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/primitive.hpp"
#include "formats/gltf/stored_levels.hpp"

namespace myriad::formats::gltf {
namespace {

/// glTF's default material is added after the file's own, on first need.
ModelData::Index material_of(const Document& document, Json primitive, ModelData& model) {
  if (primitive["material"]) {
    return primitive["material"].index_in(document["materials"]);
  }
  if (model.materials.size() == document["materials"].size()) {
    model.materials.push_back({.desc = {.name = "default", .metallic = 1, .roughness = 1}});
  }
  return static_cast<ModelData::Index>(model.materials.size() - 1);
}

Json variants_of(const Document& document) { return document.root().extension(variants_extension)["variants"]; }

/// Adds the primitive's materials in the variants to the model, if it has any.
std::optional<ModelData::Index> read_swaps(Document& document, Json primitive, std::span<const UvSources> uv_sources,
                                           ModelData& model) {
  ModelData::Swaps swaps;
  for (const Json mapping : primitive.extension(variants_extension)["mappings"].items()) {
    const ModelData::Index material = mapping["material"].index_in(document["materials"]);
    if (uv_sources[material] != uv_sources_of(document, primitive, uv_sources)) {
      document.warn(mapping,
                    "may draw with the wrong UVs, as it and the primitive's material use different sets past 1");
    }
    for (const Json variant : mapping["variants"].required().items()) {
      if (!swaps.try_emplace(variant.index_in(variants_of(document)), material).second) {
        document.warn(variant, "skipped, as the primitive already has a material for this variant");
      }
    }
  }
  if (swaps.empty()) {
    return {};
  }
  model.swaps.push_back(std::move(swaps));
  return static_cast<ModelData::Index>(model.swaps.size() - 1);
}

std::size_t joint_count_of(const MeshData& data) {
  std::size_t count = 0;
  for (const std::vector<JointWeights>* set : {&data.skin0, &data.skin1}) {
    for (const JointWeights& vertex : *set) {
      count = std::max<std::size_t>(count, std::ranges::max(vertex.joints) + 1);
    }
  }
  return count;
}

/// All primitives that have morph targets must have equally many.
std::size_t target_count_of(Json mesh) {
  std::size_t count = 0;
  for (const Json primitive : mesh["primitives"].items()) {
    const std::size_t own = primitive["targets"].size();
    if (own != 0 && count != 0 && own != count) {
      primitive["targets"].fail("has {} morph targets, but the primitives before it have {}", own, count);
    }
    count = std::max(count, own);
  }
  return count;
}

/// Extras may hold anything, so names of another form are no error.
void name_targets(Document& document, Json extras, std::span<MorphTarget> targets) {
  if (!extras.is(Kind::object) || !extras[target_names_key].is(Kind::array)) {
    return;
  }
  const Json names = extras[target_names_key];
  for (std::size_t index = 0; index < std::min(names.size(), targets.size()); ++index) {
    if (names.at(index).is(Kind::string)) {
      document.spend(names, names.at(index).text().size());
      targets[index].name = names.at(index).text();
    }
  }
}

/// Refuses meshes that are past the limits together, before the first is read. Each primitive is assumed to use as many
/// vertices as its indices could name.
void check_totals(Document& document, std::span<const UvSources> uv_sources) {
  std::set<MeshKey> seen;
  std::uint64_t bytes = 0;
  for (const Json mesh : document["meshes"].items()) {
    for (const Json primitive : mesh["primitives"].items()) {
      const Json positions = primitive["attributes"]["POSITION"];
      if (!positions || !seen.insert(key_of(primitive, uv_sources_of(document, primitive, uv_sources))).second) {
        continue;
      }
      const Json use = indices_of(document, primitive);
      const std::uint64_t indices = use ? document.accessor(use).count : 0;
      const std::uint64_t stored = document.accessor(positions).count;
      const std::uint64_t vertices = use ? std::min(stored, indices) : stored;
      document.add_vertices(primitive, vertices);
      const auto moves = [](Json target) { return static_cast<bool>(target["POSITION"]); };
      const auto targets = static_cast<std::uint64_t>(std::ranges::count_if(primitive["targets"].items(), moves));
      bytes += (indices * sizeof(std::uint32_t)) + (vertices * (1 + targets) * sizeof(Vec3));
    }
  }
  document.expect_room(document["meshes"], bytes);
}

/// Gives the model a mesh for each distinct primitive.
class MeshList {
 public:
  MeshList(Document& document, ModelData& model, std::vector<ModelData::Index>& duplicates)
      : document_{document}, model_{model}, duplicates_{duplicates} {}

  /// None if it has nothing to draw. `shared` is the properties of the file's mesh.
  std::optional<ModelData::Index> index_of(Json mesh, const Properties& shared, Json primitive, UvSources sources) {
    std::map<Accessors, std::map<Extras, ModelData::Index>>& drawn_alike = known_[key_of(primitive, sources)];
    const bool is_duplicate = !drawn_alike.empty();
    const Accessors accessors = accessors_of(primitive);
    const Extras extras{extras_number(mesh), extras_number(primitive)};
    if (const auto alike = drawn_alike.find(accessors); alike != drawn_alike.end()) {
      if (const auto same = alike->second.find(extras); same != alike->second.end()) {
        return same->second;
      }
      const ModelData::Index other = alike->second.begin()->second;
      copied_vertices_ += model_.meshes[other].data.positions.size();
      if (copied_vertices_ > most_copied_vertices) {
        document_.leave_out(primitive["extras"] ? primitive["extras"] : mesh["extras"],
                            "too many meshes share their vertices and differ in their extras");
        return other;
      }
    }
    std::optional<MeshData> data = reader_.read(primitive, sources);
    if (!data) {
      return {};
    }
    const auto index = static_cast<ModelData::Index>(model_.meshes.size());
    if (is_duplicate) {
      document_.add_vertices(primitive, data->positions.size());
      duplicates_.push_back(index);
    }
    const std::string_view name = mesh["name"].text_or("");
    document_.spend(primitive, sizeof(ModelData::Mesh) + name.size());
    name_targets(document_, mesh["extras"], data->morph_targets);
    joint_counts.push_back(joint_count_of(*data));
    std::optional<MeshLevels> levels = read_stored_levels(document_, primitive, *data);
    model_.meshes.push_back({std::string{name}, std::move(*data), std::move(levels),
                             with_extras(document_, shared, primitive_extras_key, primitive["extras"])});
    return drawn_alike[accessors][extras] = index;
  }

  std::vector<std::size_t> joint_counts;  ///< For each of the model's meshes.

 private:
  /// A mesh of its own for a primitive's extras takes memory and draws that the file did not ask for.
  static constexpr std::uint64_t most_copied_vertices = std::uint64_t{1} << 22U;

  using Accessors = std::vector<std::pair<std::string_view, std::string_view>>;
  using Extras = std::pair<std::size_t, std::size_t>;

  static Accessors accessors_of(Json primitive) {
    Accessors accessors;
    for (const auto& [name, use] : primitive["attributes"].members()) {
      accessors.emplace_back(name, use.source());
    }
    return accessors;
  }

  /// The same for extras that are written alike, and 0 for none. Each text is compared once, however many ask.
  std::size_t extras_number(Json owner) {
    const Json extras = owner["extras"];
    if (!extras || (extras.is(Kind::object) && extras.entry_count() == 0)) {
      return 0;
    }
    std::size_t& number = number_at_[extras.place().offset];
    return number = number != 0 ? number : numbers_.try_emplace(extras.source(), numbers_.size() + 1).first->second;
  }

  Document& document_;
  ModelData& model_;
  std::vector<ModelData::Index>& duplicates_;
  PrimitiveReader reader_{document_};
  std::map<MeshKey, std::map<Accessors, std::map<Extras, ModelData::Index>>> known_;
  std::map<std::string_view, std::size_t> numbers_;
  std::map<std::uint32_t, std::size_t> number_at_;
  std::uint64_t copied_vertices_ = 0;
};

}  // namespace

void read_variant_names(Document& document, ModelData& model) {
  std::set<std::string> taken{""};
  for (const Json variant : variants_of(document).items()) {
    std::string name{variant["name"].text_or("")};
    while (!taken.insert(name).second) {
      name += (name.empty() ? "#" : " #") + std::to_string(model.variants.size());
    }
    model.variants.push_back(std::move(name));
  }
}

std::vector<float> read_morph_weights(Json weights, std::size_t target_count) {
  if (!weights || target_count == 0) {
    return {};
  }
  if (weights.size() != target_count) {
    weights.fail("has {} weights for {} morph targets", weights.size(), target_count);
  }
  std::vector<float> values;
  for (const Json weight : weights.items()) {
    values.push_back(static_cast<float>(weight.number()));
  }
  return values;
}

std::vector<FileMesh> read_meshes(Document& document, std::span<const UvSources> uv_sources, ModelData& model,
                                  std::vector<ModelData::Index>& duplicates) {
  check_totals(document, uv_sources);
  MeshList list{document, model, duplicates};
  std::vector<FileMesh> meshes;
  for (const Json mesh : document["meshes"].items()) {
    FileMesh& made = meshes.emplace_back();
    const Properties shared = read_mesh_extras(document, mesh);
    for (const Json json : mesh["primitives"].required().items()) {
      if (const auto index = list.index_of(mesh, shared, json, uv_sources_of(document, json, uv_sources))) {
        made.joint_count = std::max(made.joint_count, list.joint_counts[*index]);
        made.parts.push_back({.mesh = index,
                              .material = material_of(document, json, model),
                              .swaps = read_swaps(document, json, uv_sources, model)});
      }
    }
    if (const Json name = mesh["name"];
        name.is(Kind::string) && !made.parts.empty() && name.text() != model.meshes[*made.parts[0].mesh].name) {
      document.leave_out(name, "the mesh shares its vertices with one of another name");
    }
    const std::size_t declared = target_count_of(mesh);
    const auto morphs = [&](const ModelData::Part& part) {
      return !model.meshes[*part.mesh].data.morph_targets.empty();
    };
    made.target_count = std::ranges::any_of(made.parts, morphs) ? declared : 0;  // skipped primitives have none
    made.weights = read_morph_weights(mesh["weights"], made.target_count);
  }
  return meshes;
}

void move_duplicates_last(std::span<const ModelData::Index> duplicates, ModelData& model) {
  if (duplicates.empty()) {
    return;
  }
  Indices order(model.meshes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order,
                                [&](std::uint32_t mesh) { return !std::ranges::binary_search(duplicates, mesh); });
  Indices new_numbers(order.size());
  std::vector<ModelData::Mesh> meshes;
  for (const std::uint32_t mesh : order) {
    new_numbers[mesh] = static_cast<std::uint32_t>(meshes.size());
    meshes.push_back(std::move(model.meshes[mesh]));
  }
  model.meshes = std::move(meshes);
  for (ModelData::Node& node : model.nodes) {
    for (ModelData::Part& part : node.parts) {
      part.mesh = part.mesh ? std::optional{new_numbers[*part.mesh]} : std::nullopt;
    }
  }
  for (ModelData::LevelGroup& group : model.level_groups) {
    for (ModelData::Level& level : group.levels) {
      level.mesh = new_numbers[level.mesh];
    }
  }
}

}  // namespace myriad::formats::gltf
