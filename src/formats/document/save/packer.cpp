#include "formats/document/save/packer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <myriad/export.hpp>
#include <numeric>

#include "formats/document/players.hpp"
#include "formats/json.hpp"
#include "geometry/mesh_access.hpp"
#include "scene/handles.hpp"
#include "scene/model_checks.hpp"

namespace myriad::formats::document {
namespace {

using detail::handle_of;

template <class Items>
Packer::Index next_index(const Items& items) {
  return static_cast<Packer::Index>(items.size());
}

DMat4 matrix_of(const detail::LocalPose& pose) {
  return detail::matrix_of(detail::basis_of(pose.rotation, pose.scale, pose.shear), pose.position);
}

ModelData::Node posed_node(const detail::LocalPose& pose) {
  if (pose.shear != Vec3{0}) {
    return {.matrix = matrix_of(pose)};
  }
  return {.position = pose.position, .rotation = pose.rotation, .scale = pose.scale};
}

void cut_to(MeshData& mesh, std::size_t draw_count) {
  if (draw_count == 0) {
    mesh = {.topology = mesh.topology};
    return;
  }
  const bool had_indices = !mesh.indices.empty();
  const std::size_t corners = geometry::corners_of(mesh.topology);
  mesh.indices.resize(std::max(draw_count - (draw_count % corners), corners));
  if (!had_indices) {
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  }
}

/// glTF lets a clip set weights only on a node whose mesh has morph targets.
ModelData::Mesh weights_holder(std::size_t targets) {
  const std::vector<Vec3> point(1);
  return {"morph weights",
          {.topology = Topology::points,
           .positions = point,
           .morph_targets = std::vector<MorphTarget>(targets, {.positions = point})}};
}

ModelData::Skin packed_skin(const animation::Skin& skin) {
  ModelData::Skin packed;
  for (const animation::Skin::Joint& joint : skin.joints) {
    packed.joints.push_back(skin.chain[joint.link].bone);
    packed.joint_from_mesh.emplace_back(animation::matrix_of(joint.joint_from_mesh));
  }
  return packed;
}

}  // namespace

Packer::Packer(const SceneOptions& scene, std::vector<std::string>& warnings)
    : data_{.up = scene.up, .metres_per_unit = scene.metres_per_unit}, warnings_{&warnings} {}

Packer::Packer(Model model, std::vector<std::string>& warnings)
    : Packer{detail::locate(model).scene.options, warnings} {
  const detail::ModelAsset& asset = detail::asset_of(model);
  data_.name = asset.name;
  if (const std::optional<detail::LocalPose>& conversion = asset.tree.conversion) {
    unit_ = conversion->scale.x;
    data_.metres_per_unit *= unit_;
    data_.up = (conversion->rotation == no_rotation) == (data_.up == UpAxis::y) ? UpAxis::y : UpAxis::z;
  }
  const auto add_living = [&](const auto& handles) {
    for (const auto handle : handles) {
      if (handle.alive()) {
        add(handle);
      }
    }
  };
  add_living(model.meshes());
  add_living(model.textures());
  add_living(model.materials());
  add_tree(detail::locate(model).scene, asset);
}

void Packer::add_tree(const detail::SceneState& scene, const detail::ModelAsset& model) {
  const animation::Skeleton& skeleton = model.rig->skeleton;
  data_.variants = model.variants;
  for (const ModelData::Swaps& swaps : model.swaps) {
    ModelData::Swaps& packed = data_.swaps.emplace_back();
    for (const auto& [variant, index] : swaps) {
      if (const auto material = handle_of<Material>(scene, model.materials[index]); material.alive()) {
        packed[variant] = add(material);
      }
    }
  }
  for (const detail::ModelTree::Node& node : model.tree.nodes) {
    const std::vector<float>& weights = skeleton.bones[data_.nodes.size()].weights;
    ModelData::Node packed = posed_node(node.pose);
    packed.name = node.name;
    for (const ModelData::Part& part : node.parts) {
      if (const std::optional<ModelData::Part> kept = packed_part(scene, model, part)) {
        packed.parts.push_back(*kept);
      }
    }
    if (packed.parts.empty() && !node.parts.empty()) {  // so that copies still have a node for it
      packed.parts.push_back({next_index(data_.meshes)});
      data_.meshes.push_back(weights_holder(weights.size()));
    }
    for (const detail::LocalPose& pose : node.copies) {
      packed.copies.emplace_back(matrix_of(pose));
    }
    packed.light = node.light ? std::optional{detail::converted(*node.light, 1.0 / unit_)} : std::nullopt;
    packed.lens = node.lens ? std::optional{detail::converted(*node.lens, 1.0 / unit_)} : std::nullopt;
    packed.children = node.children;
    packed.skin = node.skin;
    packed.weights = weights;
    data_.nodes.push_back(std::move(packed));
  }
  for (const auto& skin : model.rig->skins) {
    data_.skins.push_back(packed_skin(*skin));
  }
  for (const animation::PackedClip& clip : skeleton.clips) {
    data_.clips.push_back(unpacked(clip));
  }
  data_.scenes = model.tree.scenes;
  data_.default_scene = static_cast<Index>(model.tree.default_scene);
}

std::optional<ModelData::Part> Packer::packed_part(const detail::SceneState& scene, const detail::ModelAsset& model,
                                                   const ModelData::Part& part) {
  ModelData::Part packed{.swaps = part.swaps};
  if (part.levels) {
    packed.levels = add_levels(handle_of<LevelGroup>(scene, model.level_groups[*part.levels]));
  } else if (const auto mesh = handle_of<Mesh>(scene, model.meshes[*part.mesh]); mesh.alive()) {
    packed.mesh = add(mesh);
  }
  if (const Material material =
          part.material ? handle_of<Material>(scene, model.materials[*part.material]) : Material{};
      material.alive()) {
    packed.material = add(material);
  }
  return packed.mesh || packed.levels ? std::optional{packed} : std::nullopt;
}

std::optional<Packer::Index> Packer::add_levels(LevelGroup group) {
  if (!is_whole(group)) {
    return {};
  }
  const auto [entry, is_new] = groups_.try_emplace(group, next_index(data_.level_groups));
  if (is_new) {
    const LevelGroupDesc desc = group.desc();
    ModelData::LevelGroup packed{.metric = desc.metric, .hysteresis = desc.hysteresis};
    for (const Level& level : desc.levels) {
      packed.levels.push_back({add(level.mesh), level.material ? std::optional{add(level.material)} : std::nullopt,
                               level.limit / (desc.metric == LevelMetric::distance ? unit_ : 1)});
    }
    data_.level_groups.push_back(std::move(packed));
  }
  return entry->second;
}

Packer::Index Packer::add(Mesh mesh) {
  const auto [entry, is_new] = meshes_.try_emplace(mesh, next_index(data_.meshes));
  if (is_new) {
    const detail::MeshAsset& asset = detail::asset_of(mesh);
    const bool is_cooked = asset.levels_cooked && asset.levels;
    MeshData& data =
        data_.meshes.emplace_back(asset.name, *asset.data, is_cooked ? std::optional{*asset.levels} : std::nullopt)
            .data;
    if (asset.draw_count != geometry::corner_count(data)) {
      warnings_->push_back(fmt::format("the mesh {} is saved only as far as its draw count", quote(asset.name)));
      cut_to(data, asset.draw_count);
    }
  }
  return entry->second;
}

Packer::Index Packer::add(Texture texture) {
  const auto [entry, is_new] = textures_.try_emplace(texture, next_index(data_.textures));
  if (is_new) {
    data_.textures.push_back({texture.name(), texture.image()});
  }
  return entry->second;
}

Packer::Index Packer::add(Material material) {
  const auto [entry, is_new] = materials_.try_emplace(material, next_index(data_.materials));
  if (is_new) {
    ModelData::Material packed{material.desc()};
    packed.desc.attenuation_distance /= unit_;
    for (std::size_t map = 0; map < material_maps.size(); ++map) {
      if (const Texture texture = std::exchange((packed.desc.*material_maps[map]).texture, {}); texture.alive()) {
        packed.textures[map] = add(texture);
      }
    }
    if (const Shader shader = std::exchange(packed.desc.shader, {}); shader.alive()) {
      shaders_.emplace_back(entry->second, shader);
    }
    data_.materials.push_back(std::move(packed));
  }
  return entry->second;
}

Packer::Share Packer::add(const detail::RigAsset& player) {
  const animation::Skeleton& skeleton = player.skeleton;
  const Index first = next_index(data_.nodes);
  const auto [entry, is_new] = shares_.try_emplace(
      &player, Share{{first, next_index(skeleton.bones)}, {next_index(data_.clips), next_index(skeleton.clips)}});
  if (!is_new) {
    return entry->second;
  }
  for (std::size_t index = 0; index < skeleton.bones.size(); ++index) {
    const animation::Bone& bone = skeleton.bones[index];
    ModelData::Node& node = data_.nodes.emplace_back(
        posed_node({player.roles[index].stored_position, animation::as_quaternion(bone.stored.rotation),
                    bone.stored.scale, bone.shear}));
    if (!bone.weights.empty()) {
      node.weights = bone.weights;
      node.parts.push_back({next_index(data_.meshes)});
      data_.meshes.push_back(weights_holder(bone.weights.size()));
    }
  }
  for (const animation::PackedClip& clip : skeleton.clips) {
    for (Track& track : data_.clips.emplace_back(unpacked(clip)).tracks) {
      track.node += first;
    }
  }
  return entry->second;
}

Bytes Packer::take_glb(const std::shared_ptr<JobRunner>& jobs) { return write_glb(std::exchange(data_, {}), {jobs}); }

bool is_whole(LevelGroup group) {
  return group.alive() && std::ranges::all_of(detail::asset_of(group).desc.levels, [](const Level& level) {
           return level.mesh.alive() && (!level.material || level.material.alive());
         });
}

}  // namespace myriad::formats::document
