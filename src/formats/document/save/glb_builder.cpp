#include "formats/document/save/glb_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <myriad/export.hpp>
#include <numeric>
#include <set>

#include "formats/text.hpp"
#include "geometry/mesh_access.hpp"
#include "scene/handles.hpp"
#include "scene/rigs/rig_asset.hpp"
#include "scene/units.hpp"

namespace myriad::formats::document {
namespace {

using detail::handle_of;

template <class Items>
GlbBuilder::Index next_index(const Items& items) {
  return static_cast<GlbBuilder::Index>(items.size());
}

ModelData::Node posed_node(const detail::LocalPose& pose, double exact_scale = 0) {
  if (pose.shear != Vec3{0} || static_cast<float>(exact_scale) != exact_scale) {
    return {.matrix = detail::exact_matrix_of(pose, exact_scale)};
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

/// `packed` has all but its joints and matrices.
ModelData::Skin packed_skin(const animation::Skin& skin, ModelData::Skin packed) {
  for (const animation::Skin::Joint& joint : skin.joints) {
    packed.joints.push_back(skin.chain[joint.link].bone);
    packed.joint_from_mesh.emplace_back(animation::matrix_of(joint.joint_from_mesh));
  }
  return packed;
}

using Sources = std::span<const std::shared_ptr<const detail::Attribution>>;

/// A line for each. No line comes twice, so it does not grow from save to save.
std::string joined_copyrights(Sources sources) {
  std::string joined;
  std::set<std::string_view> seen{""};
  for (const auto& source : sources) {
    for (std::string_view rest = source->copyright; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (seen.insert(line).second) {
        joined.append(joined.empty() ? "" : "\n").append(line);
      }
    }
  }
  return sources.size() == 1 ? sources[0]->copyright : joined;
}

/// `own`, with those of the sources in a list under one key.
Properties joined_properties(Properties own, Sources sources) {
  constexpr std::string_view key = "myriad_sources";
  PropertyValue::List all = own[key].list();
  const std::size_t before = all.size();
  std::set<std::string> seen{Properties{}.json()};
  for (const PropertyValue& known : all) {
    seen.insert(known.json());
  }
  for (const auto& source : sources) {
    Properties rest = source->properties;
    PropertyValue::List more = rest[key].list();
    rest.erase(key);
    more.emplace_back(rest);
    std::ranges::copy_if(more, std::back_inserter(all),
                         [&](const PropertyValue& one) { return seen.insert(one.json()).second; });
  }
  if (own.empty() && all.size() == 1 && !all[0].object().empty()) {
    return all[0].object();
  }
  if (all.size() > before) {
    own.set(std::string{key}, std::move(all));
  }
  return own;
}

}  // namespace

GlbBuilder::GlbBuilder(const SceneOptions& scene, std::vector<std::string>& warnings)
    : data_{.up = scene.up, .metres_per_unit = scene.metres_per_unit}, warnings_{&warnings} {}

GlbBuilder::GlbBuilder(Model model, std::vector<std::string>& warnings)
    : GlbBuilder{detail::locate(model).scene.options, warnings} {
  const detail::ModelAsset& asset = detail::asset_of(model);
  data_.name = asset.name;
  is_model_ = true;
  credit(asset.attribution);
  if (const std::optional<detail::Conversion>& conversion = asset.tree.conversion) {
    unit_ = conversion->scale;
    data_.metres_per_unit *= unit_;
    if (conversion->rotation != no_rotation) {
      const UpAxis own = conversion->rotation.x > 0 ? UpAxis::y : UpAxis::z;
      is_turned_ = std::exchange(data_.up, own) == own;
    }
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

void GlbBuilder::credit(const std::shared_ptr<const detail::Attribution>& source) {
  if (source && credited_.insert(source.get()).second) {
    sources_.push_back(source);
  }
}

void GlbBuilder::add_tree(const detail::SceneState& scene, const detail::ModelAsset& model) {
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
    const Index index = next_index(data_.nodes);
    const std::vector<float>& weights = skeleton.bones[index].weights;
    ModelData::Node packed = posed_node(node.pose, model.tree.exact_scales[index]);
    packed.name = node.name;
    packed.properties = model.tree.properties[index];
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
      packed.copies.emplace_back(detail::exact_matrix_of(pose, 0));
    }
    packed.light = node.light ? std::optional{detail::converted(*node.light, 1.0 / unit_)} : std::nullopt;
    packed.lens = node.lens ? std::optional{detail::converted(*node.lens, 1.0 / unit_)} : std::nullopt;
    packed.children = node.children;
    packed.skin = node.skin;
    packed.weights = weights;
    data_.nodes.push_back(std::move(packed));
  }
  for (const auto& skin : model.rig->skins) {
    data_.skins.push_back(packed_skin(*skin, model.tree.skins[data_.skins.size()]));
  }
  for (const animation::PackedClip& clip : skeleton.clips) {
    data_.clips.push_back(unpacked(clip));
  }
  data_.lens_metadata = model.tree.lens_metadata;
  data_.light_metadata = model.tree.light_metadata;
  data_.scenes = model.tree.scenes;
  data_.default_scene = static_cast<Index>(model.tree.default_scene);
}

std::optional<ModelData::Part> GlbBuilder::packed_part(const detail::SceneState& scene, const detail::ModelAsset& model,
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

std::optional<GlbBuilder::Index> GlbBuilder::add_levels(LevelGroup group) {
  if (!is_whole(group)) {
    return {};
  }
  const auto [entry, is_new] = groups_.try_emplace(group, next_index(data_.level_groups));
  if (is_new) {
    const LevelGroupDesc desc = group.desc();
    ModelData::LevelGroup packed{.metric = desc.metric, .hysteresis = desc.hysteresis};
    for (const Level& level : desc.levels) {
      packed.levels.push_back({add(level.mesh), level.material ? std::optional{add(level.material)} : std::nullopt,
                               level.limit / (desc.metric == LevelMetric::distance ? static_cast<float>(unit_) : 1)});
    }
    data_.level_groups.push_back(std::move(packed));
  }
  return entry->second;
}

GlbBuilder::Index GlbBuilder::add(Mesh mesh) {
  const auto [entry, is_new] = meshes_.try_emplace(mesh, next_index(data_.meshes));
  if (is_new) {
    const detail::MeshAsset& asset = detail::asset_of(mesh);
    const bool is_cooked = asset.levels_cooked && asset.levels;
    MeshData& data = data_.meshes
                         .emplace_back(asset.name, mesh.data(), is_cooked ? std::optional{*asset.levels} : std::nullopt,
                                       asset.properties)
                         .data;
    credit(asset.attribution);
    if (asset.draw_count != geometry::corner_count(data)) {
      warnings_->push_back(fmt::format("the mesh {} is saved only as far as its draw count", quote(asset.name)));
      cut_to(data, asset.draw_count);
    }
  }
  return entry->second;
}

GlbBuilder::Index GlbBuilder::add(Texture texture) {
  const auto [entry, is_new] = textures_.try_emplace(texture, next_index(data_.textures));
  if (is_new) {
    const detail::TextureAsset& asset = detail::asset_of(texture);
    data_.textures.push_back(
        {asset.name, asset.image, asset.encoded, asset.image.empty() ? std::optional{texture.data()} : std::nullopt});
    credit(asset.attribution);
  }
  return entry->second;
}

void GlbBuilder::add_textures(ModelData::Material& material) {
  for (std::size_t map = 0; map < material_maps.size(); ++map) {
    if (const Texture texture = std::exchange((material.desc.*material_maps[map]).texture, {}); texture.alive()) {
      material.textures[map] = add(texture);
    }
  }
}

GlbBuilder::Index GlbBuilder::add(Material material) {
  const auto [entry, is_new] = materials_.try_emplace(material, next_index(data_.materials));
  if (is_new) {
    ModelData::Material packed{material.desc()};
    packed.desc.attenuation_distance /= static_cast<float>(unit_);
    credit(detail::asset_of(material).attribution);
    add_textures(packed);
    if (const Shader shader = std::exchange(packed.desc.shader, {}); shader.alive()) {
      shaders_.emplace_back(entry->second, shader);
    }
    data_.materials.push_back(std::move(packed));
  }
  return entry->second;
}

GlbBuilder::Share GlbBuilder::add(const detail::RigAsset& player) {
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

ModelData GlbBuilder::take() {
  data_.copyright = joined_copyrights(sources_);
  data_.properties = joined_properties(is_model_ ? sources_[0]->properties : Properties{},
                                       Sources{sources_}.subspan(is_model_ ? 1 : 0));
  for (const auto& source : sources_) {
    for (const std::string& warning : source->left_out) {
      warnings_->push_back(fmt::format("the model {}: {}", quote(source->model_name), warning));
    }
  }
  return std::exchange(data_, {});
}

Bytes GlbBuilder::take_glb(const std::shared_ptr<JobRunner>& jobs) { return write_glb(take(), {jobs}); }

bool is_whole(LevelGroup group) {
  return group.alive() && std::ranges::all_of(detail::asset_of(group).desc.levels, [](const Level& level) {
           return level.mesh.alive() && (!level.material || level.material.alive());
         });
}

}  // namespace myriad::formats::document
