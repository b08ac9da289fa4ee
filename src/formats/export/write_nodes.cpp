#include <algorithm>
#include <glm/geometric.hpp>

#include "formats/export/output.hpp"
#include "scene/model_data.hpp"
#include "scene/pose.hpp"
#include "scene/units.hpp"

namespace myriad::formats::saved {
namespace {

/// A light or a lens, whole.
template <class Choice>
Tree described(const Choice& choice) {
  Tree json = std::visit([](const auto& any) { return differences(any); }, choice);
  json["type"] = names_of(choice)[choice.index()];
  return json;
}

/// The nearest that glTF has: in metres, along -Z, and with no setting for shadows.
Light gltf_light(Light light, float metres_per_unit) {
  std::visit(
      [&](auto& any) {
        any.color = {std::min(any.color.r, 1.F), std::min(any.color.g, 1.F), std::min(any.color.b, 1.F)};
        any.casts_shadows = false;
        any.layers = all_layers;
        if constexpr (requires { any.range; }) {
          any.range = std::min(any.range * metres_per_unit, std::numeric_limits<float>::max());
        } else {
          any.toward_light = {0, 0, 1};
        }
        if constexpr (requires { any.direction; }) {
          any.direction = {0, 0, -1};
          any.outer_angle = std::clamp(any.outer_angle, 1e-6F, degrees(90));
          any.inner_angle = std::min(any.inner_angle, std::nextafter(any.outer_angle, 0.F));
        }
      },
      light);
  return light;
}

Vec3 direction_of(const Light& light) {
  if (const auto* sun = std::get_if<DirectionalLight>(&light)) {
    return -sun->toward_light;
  }
  const auto* spot = std::get_if<SpotLight>(&light);
  return spot != nullptr ? spot->direction : Vec3{0, 0, -1};
}

Tree light_json(const Light& light) {
  Tree json{{"type", names_of(light)[light.index()]}};
  std::visit(
      [&](const auto& any) {
        json["color"] = rgb(any.color);
        json["intensity"] = any.intensity;
        if constexpr (requires { any.range; }) {
          if (any.range > 0) {
            json["range"] = any.range;
          }
        }
        if constexpr (requires { any.direction; }) {
          json["spot"] = {{"innerConeAngle", any.inner_angle}, {"outerConeAngle", any.outer_angle}};
        }
      },
      light);
  return json;
}

/// In metres; null for a lens that glTF has nothing like.
Tree camera_json(const Lens& lens, double unit, std::optional<double> aspect_ratio) {
  const auto perspective = [&](double fov, const auto& planes) {
    Tree json{{"yfov", fov}, {"znear", planes.near_plane * unit}};
    if (planes.far_plane * unit <= detail::largest_float) {
      json["zfar"] = planes.far_plane * unit;
    }
    if (aspect_ratio) {
      json["aspectRatio"] = *aspect_ratio;
    }
    return Tree{{"type", "perspective"}, {"perspective", std::move(json)}};
  };
  if (const auto* plain = std::get_if<PerspectiveLens>(&lens)) {
    return perspective(plain->fov, *plain);
  }
  if (const auto* pinhole = std::get_if<PinholeLens>(&lens)) {
    return perspective(std::min(2 * std::atan(pinhole->size.height / (2 * pinhole->focal_length.y)), 3.14), *pinhole);
  }
  if (const auto* flat = std::get_if<OrthographicLens>(&lens); flat != nullptr && flat->far_plane > 0) {
    const double half = flat->height * unit / 2;
    return {{"type", "orthographic"},
            {"orthographic",
             {{"xmag", half * aspect_ratio.value_or(1)},
              {"ymag", half},
              {"znear", std::max(flat->near_plane, 0.0) * unit},
              {"zfar", flat->far_plane * unit}}}};
  }
  return {};
}

bool is_plain(const Lens& lens) {
  if (const auto* plain = std::get_if<PerspectiveLens>(&lens)) {
    return plain->far_plane <= detail::largest_float || plain->far_plane == no_far_plane;
  }
  const auto* flat = std::get_if<OrthographicLens>(&lens);
  return flat != nullptr && flat->near_plane >= 0;
}

ModelData::Metadata metadata_of(const std::map<Index, ModelData::Metadata>& by_node, Index node) {
  const auto found = by_node.find(node);
  return found != by_node.end() ? found->second : ModelData::Metadata{};
}

void set_metadata(Tree& object, const ModelData::Metadata& metadata) {
  set_name(object, metadata.name);
  set_extras(object, metadata.properties);
}

/// In glTF's order. Rounded to floats, a quarter turn would move descendants that lie far from the node.
Tree rotation_json(Quat rotation) {
  const glm::dquat exact = detail::quarter_turn_of(rotation).value_or(glm::dquat{rotation});
  return {exact.x, exact.y, exact.z, exact.w};
}

Tree parts_json(const std::vector<ModelData::Part>& parts) {
  Tree list = Tree::array();
  for (const ModelData::Part& part : parts) {
    Tree& json = list.emplace_back(Tree::object());
    for (const auto& [key, index] :
         {std::pair{"mesh", part.mesh}, {"material", part.material}, {"levels", part.levels}, {"swaps", part.swaps}}) {
      if (index) {
        json[key] = *index;
      }
    }
  }
  return list;
}

/// Our nodes keep their indices. After them come stand-ins: extra nodes that convert to glTF's up axis, unit and light
/// direction.
class NodeWriter {
 public:
  NodeWriter(const ModelData& model, Output& output)
      : model_{model}, output_{output}, meshes_{model, output}, animated_{detail::animated_nodes(model)} {}

  void write(Tree& ours) {
    for (Index node = 0; node < model_.nodes.size(); ++node) {
      output_.add("nodes", node_json(node));
    }
    write_scenes(ours);
    for (Tree& node : stand_ins_) {
      output_.add("nodes", std::move(node));
    }
    ours["stand_ins"] = stand_ins_.size();
    ours["meshes"] = meshes_.finish();
  }

 private:
  std::size_t add_stand_in(Tree node) {
    stand_ins_.push_back(std::move(node));
    return model_.nodes.size() + stand_ins_.size() - 1;
  }

  Tree node_json(Index index) {
    const ModelData::Node& node = model_.nodes[index];
    Tree json = Tree::object();
    set_name(json, node.name);
    set_extras(json, node.properties);
    if (!node.children.empty()) {
      json["children"] = node.children;
    }
    Tree ours = write_pose(node, animated_[index], json);
    write_parts(node, json, ours);
    if (!node.copies.empty()) {
      write_copies(node.copies, json, ours);
    }
    if (node.light) {
      write_light(*node.light, metadata_of(model_.light_metadata, index), json, ours);
    }
    if (node.lens) {
      write_lens(*node.lens, metadata_of(model_.lens_metadata, index), json, ours);
    }
    output_.extend(json, std::move(ours));
    return json;
  }

  /// glTF allows no matrix on a node that a clip moves, and none with shear. Returns what the extension must add.
  static Tree write_pose(const ModelData::Node& node, bool animated, Tree& json) {
    const detail::LocalPose own{node.position, node.rotation, node.scale};
    if (node.matrix && !animated && glm::length(detail::decompose(*node.matrix).shear) < 1e-5F) {
      json["matrix"] = encoded(strictly_affine(*node.matrix));
      return differences(own);
    }
    detail::LocalPose plain = node.matrix ? detail::decompose(*node.matrix) : own;
    if (std::abs(glm::length(plain.rotation) - 1) > 1e-6F) {
      plain.rotation = detail::unit_rotation(plain.rotation);
    }
    if (const std::optional<glm::dquat> turn = detail::quarter_turn_of(plain.rotation)) {
      plain.rotation = Quat{*turn};
    }
    const Tree pose = differences(plain);
    for (const auto& [key, value] : pose.items()) {
      json[key == "position" ? "translation" : key] = key == "rotation" ? rotation_json(plain.rotation) : value;
    }
    Tree ours = differences(own, plain);
    if (node.matrix) {
      ours["matrix"] = encoded(*node.matrix);
    }
    return ours;
  }

  void write_parts(const ModelData::Node& node, Tree& json, Tree& ours) {
    const MeshWriter::Written& written = meshes_.write(node.parts);
    if (written.mesh) {
      json["mesh"] = *written.mesh;
    }
    if (!written.is_complete) {
      ours["parts"] = parts_json(node.parts);
    }
    if (node.skin) {
      (written.skinned ? json : ours)["skin"] = *node.skin;
    }
    if (node.weights.empty()) {
      return;
    }
    std::vector<float> weights = node.weights;
    weights.resize(written.mesh ? written.targets : 0);
    if (!weights.empty()) {
      json["weights"] = weights;
    }
    if (weights != node.weights) {
      ours["weights"] = node.weights;
    }
  }

  /// glTF's copies have no shear, and a rotation does not come back to the bit, so such matrices are kept too.
  void write_copies(const std::vector<Mat4>& copies, Tree& json, Tree& ours) {
    const bool only_move = std::ranges::all_of(copies, [](const Mat4& copy) { return Mat3{copy} == Mat3{1}; });
    if (!only_move || !json.contains("mesh")) {
      ours["copies"] = output_.add_floats(copies);
    }
    if (!json.contains("mesh")) {
      return;
    }
    std::vector<Vec3> positions;
    std::vector<Quat> rotations;
    std::vector<Vec3> scales;
    for (const Mat4& copy : copies) {
      const detail::LocalPose pose = detail::decompose(DMat4{copy});
      positions.emplace_back(pose.position);
      rotations.push_back(pose.rotation);
      scales.push_back(pose.scale);
    }
    Tree& attributes = output_.extension(json, gltf::instancing_extension)["attributes"];
    attributes["TRANSLATION"] = output_.add_floats(positions);
    if (!only_move) {
      attributes["ROTATION"] = output_.add_floats(rotations);
      attributes["SCALE"] = output_.add_floats(scales);
    }
  }

  void write_lens(const Lens& lens, const ModelData::Metadata& metadata, Tree& json, Tree& ours) {
    if (model_.metres_per_unit != 1 || !is_plain(lens)) {
      ours["lens"] = described(lens);
    }
    if (Tree camera = camera_json(lens, model_.metres_per_unit, metadata.aspect_ratio); camera.is_null()) {
      set_metadata(ours["lens"], metadata);
    } else {
      set_metadata(camera, metadata);
      json["camera"] = output_.share("cameras", camera);
    }
  }

  void write_light(const Light& light, const ModelData::Metadata& metadata, Tree& json, Tree& ours) {
    const Light plain = gltf_light(light, static_cast<float>(model_.metres_per_unit));
    if (plain != light) {
      ours["light"] = described(light);
    }
    Tree& lights = output_.extension(output_.root, gltf::lights_extension)["lights"];
    const bool turned = direction_of(light) != direction_of(plain);
    Tree holder{{"rotation", encoded(look_rotation(DVec3{direction_of(light)}))}};
    output_.extension(turned ? holder : json, gltf::lights_extension)["light"] = lights.size();
    set_metadata(lights.emplace_back(light_json(plain)), metadata);
    if (turned) {
      json["children"].push_back(add_stand_in(std::move(holder)));
    }
  }

  [[nodiscard]] std::vector<ModelData::Scene> scenes_to_show() const {
    if (!model_.scenes.empty() || model_.nodes.empty()) {
      return model_.scenes;
    }
    return {{.roots = detail::roots_of(detail::parents_of(model_.nodes))}};
  }

  /// Puts the roots below stand-ins that make +Y up and the unit a metre. A node has one parent, so there is one for
  /// each set of scenes that share roots.
  void convert(std::vector<ModelData::Scene>& scenes) {
    std::map<Index, std::vector<std::size_t>> scenes_of_root;
    for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
      for (const Index root : std::exchange(scenes[scene].roots, {})) {
        scenes_of_root[root].push_back(scene);
      }
    }
    std::map<std::vector<std::size_t>, std::vector<Index>> groups;
    for (const auto& [root, users] : scenes_of_root) {
      groups[users].push_back(root);
    }
    const detail::Conversion to_gltf = *detail::conversion(model_.up, UpAxis::y, model_.metres_per_unit);
    for (const auto& [users, roots] : groups) {
      const std::size_t top = add_stand_in({{"rotation", rotation_json(to_gltf.rotation)},
                                            {"scale", encoded(DVec3{to_gltf.scale})},
                                            {"children", roots}});
      for (const std::size_t scene : users) {
        scenes[scene].roots.push_back(static_cast<Index>(top));
      }
    }
  }

  void write_scenes(Tree& ours) {
    std::vector<ModelData::Scene> scenes = scenes_to_show();
    const bool converts = model_.up != UpAxis::y || model_.metres_per_unit != 1;
    if (converts) {
      convert(scenes);
    }
    if (converts || model_.scenes.empty()) {
      ours["roots"] = Tree::array();
      for (const ModelData::Scene& scene : model_.scenes) {
        ours["roots"].push_back(scene.roots);
      }
    }
    for (const ModelData::Scene& scene : scenes) {
      Tree json = scene.roots.empty() ? Tree::object() : Tree{{"nodes", scene.roots}};
      set_name(json, scene.name);
      set_extras(json, scene.properties);
      output_.add("scenes", std::move(json));
      output_.root["scene"] = model_.default_scene;
    }
  }

  const ModelData& model_;
  Output& output_;
  MeshWriter meshes_;
  std::vector<bool> animated_;
  std::vector<Tree> stand_ins_;
};

}  // namespace

void write_nodes(const ModelData& model, Output& output, Tree& ours) { NodeWriter{model, output}.write(ours); }

}  // namespace myriad::formats::saved
