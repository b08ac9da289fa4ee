#include <algorithm>
#include <glm/geometric.hpp>

#include "base/fail.hpp"
#include "formats/export/output.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/stored_levels.hpp"
#include "geometry/mesh_checks.hpp"
#include "scene/checks.hpp"
#include "scene/model_data.hpp"

namespace myriad::formats::saved {
namespace {

using Use = Output::Use;

/// glTF wants `valid` under this name. Where the model's own values are further from those than its validator allows,
/// they go under the name with an underscore before it.
template <class Value>
void write_valid(const std::string& name, const std::vector<Value>& own, const std::vector<Value>& valid,
                 Output& output, Tree& attributes) {
  const bool alike = std::ranges::equal(own, valid, [](Value a, Value b) { return glm::distance(a, b) < 2e-4F; });
  attributes[alike ? name : '_' + name] = output.add_floats(own, Use::vertices);
  if (!alike) {
    attributes[name] = output.add_floats(valid, Use::vertices);
  }
}

void write_normals(const std::vector<Vec3>& normals, Output& output, Tree& attributes) {
  std::vector<Vec3> units(normals.size());
  std::ranges::transform(normals, units.begin(), [](DVec3 normal) {
    return normal == DVec3{0} ? Vec3{0, 0, 1} : Vec3{glm::normalize(normal)};
  });
  write_valid("NORMAL", normals, units, output, attributes);
}

/// Of a mesh or of a morph target.
template <class Mesh>
Tree write_attributes(const Mesh& mesh, Output& output) {
  Tree attributes = Tree::object();
  for_each_attribute(mesh, [&](const char* name, const auto& values) {
    if (values.empty()) {
      return;
    }
    if (std::is_same_v<Mesh, MeshData> && name == std::string_view{"NORMAL"}) {  // a target's are differences
      write_normals(mesh.normals, output, attributes);
    } else {
      attributes[name] = output.add_floats(values, Use::vertices);
    }
  });
  if (!mesh.positions.empty()) {
    const Bounds bounds = geometry::bounds_of(mesh.positions);
    output.set_range(attributes["POSITION"].get<std::size_t>(), encoded(bounds.min), encoded(bounds.max));
  }
  return attributes;
}

/// A morph target needs an attribute, and an accessor with no bytes is all zeros.
Tree still_target(std::size_t vertex_count, Output& output) {
  const std::size_t zeros = output.add_accessor({}, vertex_count, "VEC3", gltf::Component::f32, Use::vertices);
  output.set_range(zeros, {0, 0, 0}, {0, 0, 0});
  return {{"POSITION", zeros}};
}

void write_skin_set(const MeshData& mesh, const std::vector<JointWeights>& set, const std::string& number,
                    Output& output, Tree& attributes) {
  if (set.empty()) {
    return;
  }
  std::vector<std::array<std::uint16_t, 4>> joints(set.size());
  std::vector<Vec4> weights(set.size());
  std::vector<Vec4> shares(set.size());
  for (std::size_t vertex = 0; vertex < set.size(); ++vertex) {
    const Vec4 more = mesh.skin1.empty() ? Vec4{0} : mesh.skin1[vertex].weights;
    joints[vertex] = set[vertex].joints;
    weights[vertex] = set[vertex].weights;
    shares[vertex] = weights[vertex] / std::max(glm::dot(mesh.skin0[vertex].weights + more, Vec4{1}), 1e-30F);
  }
  attributes["JOINTS_" + number] =
      output.add_accessor(std::as_bytes(std::span{joints}), set.size(), "VEC4", gltf::Component::u16, Use::vertices);
  write_valid("WEIGHTS_" + number, weights, shares, output, attributes);
}

/// `entry` is the mesh's in our extension.
Tree write_primitive(const ModelData::Mesh& mesh, Output& output, Tree& entry) {
  constexpr std::array modes{4, 1, 0};
  const MeshData& data = mesh.data;
  Tree json{{"attributes", write_attributes(data, output)},
            {"mode", modes.at(static_cast<std::size_t>(data.topology))}};
  write_skin_set(data, data.skin0, "0", output, json["attributes"]);
  write_skin_set(data, data.skin1, "1", output, json["attributes"]);
  if (!data.attributes.empty()) {
    entry["attributes"] = write_named_attributes(data, output, json["attributes"]);
  }
  if (!data.indices.empty()) {
    json["indices"] = output.add_indices(data.indices);
  }
  for (const MorphTarget& target : data.morph_targets) {
    Tree deltas = write_attributes(target, output);
    json["targets"].push_back(deltas.empty() ? still_target(data.positions.size(), output) : std::move(deltas));
  }
  if (mesh.levels && data.topology == Topology::triangles) {
    for (const MeshPiece& piece : mesh.levels->pieces) {
      if (piece.levels[0].indices.empty() || piece.levels[0].error != 0) {
        fail(ErrorCode::invalid_argument, "each piece must start with a level that has triangles and no error");
      }
    }
    output.extension(json, gltf::levels_extension) =
        gltf::store_levels(data, *mesh.levels, [&](auto indices) { return output.add_indices(indices); });
  }
  return json;
}

/// What other programs show of a part: of a level group, its finest.
ModelData::Level shown(const ModelData& model, const ModelData::Part& part) {
  ModelData::Level level = part.mesh ? ModelData::Level{*part.mesh} : model.level_groups[*part.levels].levels[0];
  level.material = level.material ? level.material : part.material;
  return level;
}

}  // namespace

MeshWriter::MeshWriter(const ModelData& model, Output& output) : model_{model}, output_{output} {
  for (const ModelData::Mesh& mesh : model.meshes) {
    Tree& entry = entries_.emplace_back(Tree{{"topology", encoded(mesh.data.topology)}});
    detail::inside("meshes", primitives_.size(), [&] {
      primitives_.push_back(mesh.data.positions.empty() ? Tree{} : write_primitive(mesh, output, entry));
    });
    if (mesh.data.positions.empty()) {
      set_extras(entry, mesh.properties);
    }
    set_name(entry, mesh.name);
    for (const MorphTarget& target : mesh.data.morph_targets) {
      entry["targets"].push_back(target.name);
    }
  }
}

Tree MeshWriter::primitive_of(Index mesh, std::size_t targets) {
  Tree json = primitives_[mesh];
  const MeshData& data = model_.meshes[mesh].data;
  for (std::size_t target = data.morph_targets.size(); target < targets; ++target) {
    json["targets"].push_back(still_target(data.positions.size(), output_));
  }
  return json;
}

/// `meshes` has ours for each primitive. Properties that differ between them go on the primitives.
void MeshWriter::write_extras(std::size_t written, std::span<const Index> meshes, std::size_t targets) {
  Tree& json = output_.root["meshes"][written];
  std::vector<Properties> rests;
  for (const Index mesh : meshes) {
    Tree& primitive = json["primitives"][rests.size()];
    move_extras(rests.emplace_back(model_.meshes[mesh].properties), gltf::primitive_extras_key, primitive);
  }
  const bool are_shared = std::ranges::count(rests, rests[0]) == std::ssize(rests) &&
                          (targets == 0 || rests[0].find(gltf::target_names_key) == nullptr);
  const Properties shared = are_shared ? rests[0] : Properties{};
  Tree names;
  for (std::size_t index = 0; index < meshes.size(); ++index) {
    const ModelData::Mesh& mesh = model_.meshes[meshes[index]];
    Tree& entry = entries_[meshes[index]];
    if (!are_shared) {
      set_extras(json["primitives"][index], mesh.properties);
    }
    if (!are_shared && entry["mesh"] == written) {
      set_extras(entry, mesh.properties);
    }
    if (targets != 0 && mesh.data.morph_targets.size() == targets) {
      names = entry["targets"];
    }
  }
  if (names.is_null()) {
    set_extras(json, shared);
  } else {
    json["extras"] = Tree::parse(shared.json());
    json["extras"][gltf::target_names_key] = std::move(names);
  }
}

const MeshWriter::Written& MeshWriter::write(const std::vector<ModelData::Part>& parts) {
  std::vector<std::array<std::optional<Index>, 4>> key(parts.size());
  std::ranges::transform(parts, key.begin(), [](const ModelData::Part& part) {
    return std::array{part.mesh, part.material, part.levels, part.swaps};
  });
  const auto [known, is_new] = written_.try_emplace(std::move(key));
  Written& written = known->second;
  if (!is_new) {
    return written;
  }
  detail::for_each_mesh(model_, parts, [&](Index mesh) {
    written.targets = std::max(written.targets, model_.meshes[mesh].data.morph_targets.size());
  });
  std::vector<Index> meshes;
  for (const ModelData::Part& part : parts) {
    const auto [mesh, material, limit] = shown(model_, part);
    written.is_complete = written.is_complete && part.mesh && !part.swaps && !primitives_[mesh].is_null();
    if (primitives_[mesh].is_null()) {
      continue;
    }
    if (!written.mesh) {
      written.mesh = output_.add("meshes", Tree::object());
      set_name(output_.root["meshes"].back(), model_.meshes[mesh].name);
    }
    Tree primitive = primitive_of(mesh, written.targets);
    if (material) {
      primitive["material"] = *material;
    }
    for (const auto& [variant, swapped] : part.swaps ? model_.swaps[*part.swaps] : ModelData::Swaps{}) {
      output_.extension(primitive, gltf::variants_extension)["mappings"].push_back(
          {{"material", swapped}, {"variants", Tree::array({variant})}});
    }
    Tree& json = output_.root["meshes"][*written.mesh];
    Tree& entry = entries_[mesh];
    if (entry.emplace("mesh", *written.mesh).second) {
      entry["primitive"] = json["primitives"].size();
    }
    meshes.push_back(mesh);
    json["primitives"].push_back(std::move(primitive));
    written.skinned = written.skinned || !model_.meshes[mesh].data.skin0.empty();
  }
  if (written.mesh) {
    write_extras(*written.mesh, meshes, written.targets);
  }
  return written;
}

Tree MeshWriter::finish() {
  for (Index mesh = 0; mesh < model_.meshes.size(); ++mesh) {
    if (!entries_[mesh].contains("mesh")) {
      static_cast<void>(write({{.mesh = mesh}}));
    }
  }
  return std::move(entries_);
}

}  // namespace myriad::formats::saved
