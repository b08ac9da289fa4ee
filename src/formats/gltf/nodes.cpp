#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "base/huge_pages.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/reader.hpp"
#include "scene/model_data.hpp"
#include "scene/pose.hpp"

namespace myriad::formats::gltf {
namespace {

using Index = ModelData::Index;

using detail::none;

double number_above(Json json, double least) {
  if (json.number() <= least) {
    json.fail("must be more than {}, not {}", least, json.number());
  }
  return json.number();
}

Lens read_lens(Document& document, Json camera) {
  if (camera["type"].choice({"perspective", "orthographic"}) == 0) {
    const Json lens = camera["perspective"];
    auto fov = static_cast<float>(number_above(lens["yfov"], std::numeric_limits<float>::min()));
    if (fov >= degrees(180)) {  // valid glTF, though nothing can be drawn with it
      document.warn(lens["yfov"], "is pi radians or more, so the default field of view stands in");
      fov = PerspectiveLens{}.fov;
    }
    const double near_plane = number_above(lens["znear"], 0);
    return PerspectiveLens{fov, near_plane, lens["zfar"] ? number_above(lens["zfar"], near_plane) : no_far_plane};
  }
  const Json lens = camera["orthographic"];
  if (lens["ymag"].number() == 0) {
    lens["ymag"].fail("must not be 0");
  }
  const double near_plane = lens["znear"].number();
  return OrthographicLens{2 * std::abs(lens["ymag"].number()), near_plane, number_above(lens["zfar"], near_plane)};
}

Light read_light(Document& document, Json light) {
  const std::size_t type = light["type"].choice({"directional", "point", "spot"});
  const Color color = read_color(document, light["color"], 3, {});
  const float intensity = read_factor(document, light["intensity"], 1, unbounded);
  if (type == 0) {
    return DirectionalLight{.toward_light = {0, 0, 1}, .color = color, .intensity = intensity};
  }
  const float range = read_factor(document, light["range"], 0, unbounded);
  if (type == 1) {
    return PointLight{.color = color, .intensity = intensity, .range = range};
  }
  const float outer = read_factor(document, light["spot"]["outerConeAngle"], degrees(45), degrees(90));
  if (outer == 0) {
    light["spot"]["outerConeAngle"].fail("must be more than 0");
  }
  return SpotLight{.direction = {0, 0, -1},
                   .color = color,
                   .intensity = intensity,
                   .range = range,
                   .inner_angle = read_factor(document, light["spot"]["innerConeAngle"], 0, outer),
                   .outer_angle = outer};
}

DVec3 read_vec3(Json json, double fallback) {
  const auto [x, y, z] = json.numbers_or<3>({fallback, fallback, fallback});
  return {x, y, z};
}

std::vector<Mat4> read_copies(Document& document, Json attributes) {
  std::size_t count = 0;
  for (const auto& [name, json] : attributes.members()) {
    const std::size_t own = document.accessor(json).count;
    if (count != 0 && own != count) {
      json.fail("accessors[{}] has {} elements, but the attributes before it have {}", json.integer(), own, count);
    }
    count = own;
    if (name != "TRANSLATION" && name != "ROTATION" && name != "SCALE") {
      document.leave_out(json, "copies have only poses", name);
    }
  }
  document.spend(attributes, std::uint64_t{count} * sizeof(Mat4));
  const auto read = [&]<class Value>(Json json, std::string_view type, Encodings encodings, Value fallback) {
    if (!json) {
      return std::vector<Value>(count, fallback);
    }
    document.accessor(json).expect(json, {type}, encoding::float32 | encodings);
    return document.accessor(json).read_finite<Value>(json);
  };
  const Json rotation = attributes["ROTATION"];
  const std::vector<Vec3> positions = read(attributes["TRANSLATION"], "VEC3", 0, Vec3{0});
  const std::vector<Vec4> rotations = read(rotation, "VEC4", encoding::snorm, Vec4{0, 0, 0, 1});
  const std::vector<Vec3> scales = read(attributes["SCALE"], "VEC3", 0, Vec3{1});
  std::vector<Mat4> copies(count);
  for (std::size_t index = 0; index < count; ++index) {
    const Quat turn = unit_rotation(glm::dvec4{rotations[index]}, rotation);
    copies[index] = Mat4{matrix_of(DVec3{positions[index]}, turn, scales[index])};
  }
  return copies;
}

/// Counts the nodes that spawning adds below this one: one for each part, if it has several, and for each copy of each.
void count_parts(Document& document, Json node, std::span<const FileMesh> meshes) {
  const Json mesh = node["mesh"];
  if (!mesh) {
    return;
  }
  const std::uint64_t parts = meshes[mesh.index_in(document["meshes"])].parts.size();
  document.add_nodes(mesh, parts > 1 ? parts : 0);
  const Json attributes = node.extension(instancing_extension)["attributes"];
  if (const auto members = attributes.members(); !members.empty()) {
    document.add_nodes(attributes, document.accessor(members[0].second).count * std::max<std::uint64_t>(parts, 1));
  }
}

void attach_mesh(Document& document, Json json, const FileMesh& mesh, const ModelData& model, ModelData::Node& node) {
  document.spend(json["mesh"], (mesh.parts.size() * sizeof(ModelData::Part)) + (mesh.target_count * sizeof(float)));
  node.parts = mesh.parts;
  node.weights = json["weights"] ? read_morph_weights(json["weights"], mesh.target_count) : mesh.weights;
  if (const Json skin = json["skin"]) {
    const Index index = skin.index_in(document["skins"]);
    if (const std::size_t joints = model.skins[index].joints.size(); mesh.joint_count > joints) {
      skin.fail("meshes[{}] uses joint {}, past the {} joints of skins[{}]", json["mesh"].integer(),
                mesh.joint_count - 1, joints, index);
    }
    node.skin = mesh.joint_count > 0 ? std::optional{index} : std::nullopt;
  }
  if (const Json instancing = json.extension(instancing_extension)) {
    node.copies = read_copies(document, instancing["attributes"].required());
  }
}

ModelData::Node read_node(Document& document, Json json, std::span<const FileMesh> meshes, const ModelData& model) {
  ModelData::Node node{.name = std::string{json["name"].text_or("")},
                       .properties = read_extras(document, json["extras"])};
  if (json["matrix"]) {
    node.matrix = affine_matrix(json["matrix"].numbers_or<16>({}), json["matrix"]);
  } else {
    const auto [x, y, z, w] = json["rotation"].numbers_or<4>({0, 0, 0, 1});
    node.position = read_vec3(json["translation"], 0);
    node.rotation = unit_rotation({x, y, z, w}, json["rotation"]);
    node.scale = Vec3{read_vec3(json["scale"], 1)};
  }
  if (const Json mesh = json["mesh"]) {
    attach_mesh(document, json, meshes[mesh.index_in(document["meshes"])], model, node);
  }
  if (const Json camera = json["camera"]) {
    node.lens = read_lens(document, camera.entry_in(document["cameras"]));
  }
  if (json.extension(lights_extension)) {
    node.light = read_light(document, light_of(document, json));
  }
  return node;
}

/// Fills in the nodes' children, and returns each node's parent.
std::vector<Index> link_children(Json nodes, ModelData& model) {
  std::vector<Index> parents(model.nodes.size(), none);
  for (Index index = 0; index < model.nodes.size(); ++index) {
    for (const Json entry : nodes.at(index)["children"].items()) {
      const Index child = entry.index_in(nodes);
      if (child == index) {
        entry.fail("nodes[{}] is its own ancestor", child);
      }
      if (parents[child] != none) {
        entry.fail("nodes[{}] is already a child of nodes[{}]", child, parents[child]);
      }
      parents[child] = index;
      model.nodes[index].children.push_back(child);
    }
  }
  return parents;
}

/// Climbs from each node until it meets one that was reached before: by the same climb, in a cycle. O(nodes) in all.
void refuse_cycles(Json nodes, std::span<const Index> parents) {
  std::vector<Index> reached_from(parents.size(), none);
  for (Index start = 0; start < parents.size(); ++start) {
    Index node = start;
    for (; node != none && reached_from[node] == none; node = parents[node]) {
      reached_from[node] = start;
    }
    if (node != none && reached_from[node] == start) {
      nodes.at(node).fail("is its own ancestor");
    }
  }
}

void read_scenes(const Document& document, std::span<const Index> parents, ModelData& model) {
  std::vector<Index> last_scene(parents.size(), none);
  for (const Json json : document["scenes"].items()) {
    const auto number = static_cast<Index>(model.scenes.size());
    ModelData::Scene& scene = model.scenes.emplace_back();
    scene.name = json["name"].text_or("");
    for (const Json entry : json["nodes"].items()) {
      const Index root = scene.roots.emplace_back(entry.index_in(document["nodes"]));
      if (parents[root] != none) {
        entry.fail("nodes[{}] is not a root: it is a child of nodes[{}]", root, parents[root]);
      }
      if (std::exchange(last_scene[root], number) == number) {
        entry.fail("nodes[{}] is listed twice", root);
      }
    }
  }
  if (!model.scenes.empty()) {
    model.default_scene = document["scene"] ? document["scene"].index_in(document["scenes"]) : 0;
    return;
  }
  model.scenes.push_back({.roots = detail::roots_of(parents)});
}

}  // namespace

Quat unit_rotation(glm::dvec4 xyzw, Json source) {
  const double length = glm::length(xyzw);
  if (length == 0) {
    source.fail("a quaternion of all zeros is not a rotation");
  }
  const Vec4 unit{xyzw / length};
  return Quat::wxyz(unit.w, unit.x, unit.y, unit.z);
}

DMat4 affine_matrix(const std::array<double, 16>& columns, Json source) {
  DMat4 matrix;
  for (int column = 0; column < 4; ++column) {
    const double* from = &columns[static_cast<std::size_t>(column) * 4];
    const double last = column == 3 ? 1 : 0;
    if (std::abs(from[3] - last) > 1e-4) {
      source.fail("its last row must be 0, 0, 0, 1; glTF stores a matrix column by column");
    }
    matrix[column] = {from[0], from[1], from[2], last};
  }
  return matrix;
}

Json light_of(const Document& document, Json node) {
  return node.extension(lights_extension)["light"].entry_in(document.root().extension(lights_extension)["lights"]);
}

DMat4 matrix_of(DVec3 position, Quat rotation, Vec3 scale) {
  return detail::matrix_of(detail::DMat3{detail::basis_of(rotation, scale, Vec3{0})}, position);
}

void read_nodes_and_scenes(Document& document, std::span<const FileMesh> meshes, ModelData& model) {
  const Json nodes = document["nodes"];
  document.spend(nodes, std::uint64_t{nodes.size()} * sizeof(ModelData::Node));
  for (const Json node : nodes.items()) {
    count_parts(document, node, meshes);
  }
  reserve_in_huge_pages(model.nodes, nodes.size());
  for (const Json node : nodes.items()) {
    model.nodes.push_back(read_node(document, node, meshes, model));
    document.meter().add(cost::node);
  }
  const std::vector<Index> parents = link_children(nodes, model);
  refuse_cycles(nodes, parents);
  read_scenes(document, parents, model);
}

}  // namespace myriad::formats::gltf
