#include "scene/rigs/rig_asset.hpp"

#include <algorithm>
#include <ranges>

#include "animation/pose_bounds.hpp"
#include "base/fail.hpp"
#include "base/huge_pages.hpp"
#include "scene/model_data.hpp"

namespace myriad::detail {
namespace {

using Index = ModelData::Index;

void add_bones(const ModelData& data, const ModelTree& tree, RigAsset& rig) {
  std::vector<std::optional<std::size_t>> joints_needed(data.meshes.size());
  reserve_in_huge_pages(rig.skeleton.bones, tree.nodes.size());
  reserve_in_huge_pages(rig.roles, tree.nodes.size());
  for (Index index = 0; index < tree.nodes.size(); ++index) {
    inside("nodes", index, [&] {
      const ModelTree::Node& node = tree.nodes[index];
      std::vector<float> weights = data.nodes[index].weights;
      check_components("weights", std::as_bytes(std::span{weights}), sizeof(float));
      std::size_t targets = 0;
      for_each_mesh(data, node.parts, [&](Index mesh) {
        targets = std::max(targets, data.meshes[mesh].data.morph_targets.size());
        if (!node.skin) {
          return;
        }
        std::optional<std::size_t>& needed = joints_needed[mesh];
        needed = needed ? *needed : animation::joints_needed(data.meshes[mesh].data);
        if (const std::size_t joints = data.skins[*node.skin].joints.size(); *needed > joints) {
          fail(ErrorCode::invalid_argument, "mesh {} uses joint {}, but skin {} has only {}", mesh, *needed - 1,
               *node.skin, joints);
        }
      });
      weights.resize(targets);
      rig.add_bone(node.pose, node.parent, std::move(weights));
    });
  }
}

std::vector<Index> parents_first(const ModelTree& tree) {
  std::vector<Index> order = roots_of(parents_of(tree.nodes));
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::vector<Index>& children = tree.nodes[order[next]].children;
    order.insert(order.end(), children.begin(), children.end());
  }
  return order;
}

/// Joints, their ancestors and descendants, and a skinned mesh's ancestors become scene nodes only if something is
/// attached to them. A node that is no joint always has its own parent, so that its pose is the one in the file.
void place_nodes(const ModelTree& tree, RigAsset& rig) {
  struct Marks {
    bool below_joint = false;
    bool above_skin = false;
    bool carries = false;
    Index anchor = none;
  };
  std::vector<Marks> marks(tree.nodes.size());
  const std::vector<Index> order = parents_first(tree);
  for (const Index index : order) {
    const Index parent = tree.nodes[index].parent;
    marks[index].below_joint = rig.roles[index].joint || (parent != none && marks[parent].below_joint);
  }
  for (const Index index : order | std::views::reverse) {
    const ModelTree::Node& node = tree.nodes[index];
    RigAsset::Role& role = rig.roles[index];
    Marks& own = marks[index];
    own.above_skin = own.above_skin || role.joint || node.skin;
    const bool placed = own.carries || node.light || node.lens || (!node.skin && !node.parts.empty()) ||
                        !(own.above_skin || own.below_joint);
    role.place = placed ? rig.places++ : none;
    if (node.parent != none) {
      marks[node.parent].above_skin |= own.above_skin;
      marks[node.parent].carries |= placed && !role.joint;
    }
  }
  for (const Index index : order) {
    if (const Index parent = tree.nodes[index].parent; parent != none) {
      marks[index].anchor = rig.roles[parent].place != none ? parent : marks[parent].anchor;
    }
    if (rig.roles[index].joint && rig.roles[index].place != none) {
      rig.placed_joints.push_back({index, marks[index].anchor});
    }
  }
}

}  // namespace

void RigAsset::add_bone(const LocalPose& pose, std::uint32_t parent, std::vector<float> weights) {
  skeleton.bones.push_back({.stored = {pose.position, animation::as_vector(pose.rotation), pose.scale},
                            .shear = pose.shear,
                            .parent = parent,
                            .weights = std::move(weights)});
  roles.push_back({pose.position});
}

void RigAsset::add_clip(const Clip& clip) {
  skeleton.add_clip(clip);
  moves_nodes.push_back(std::ranges::any_of(clip.tracks, [&](const Track& track) {
    return track.property != Property::weights && moves_directly(track.node);
  }));
}

std::vector<ClipInfo> RigAsset::clips() const {
  std::vector<ClipInfo> infos(skeleton.clips.size());
  std::ranges::transform(skeleton.clips, infos.begin(), &animation::PackedClip::info);
  return infos;
}

std::shared_ptr<RigAsset> checked_rig(const ModelData& data, const ModelTree& tree, std::string name) {
  static_assert(none == animation::absent);
  auto rig = std::make_shared<RigAsset>(RigAsset{.name = std::move(name)});
  rig->copy_from_model = tree.conversion.value_or(Conversion{}).matrix();
  add_bones(data, tree, *rig);
  for (Index index = 0; index < data.skins.size(); ++index) {
    const ModelData::Skin& skin = data.skins[index];
    inside("skins", index, [&] {
      rig->skins.push_back(
          std::make_shared<animation::Skin>(rig->skeleton.make_skin(skin.joints, skin.joint_from_mesh)));
    });
    for (const Index joint : skin.joints) {
      if (!std::exchange(rig->roles[joint].joint, true)) {
        rig->named_bones.emplace_back(tree.nodes[joint].name, joint);
      }
    }
  }
  place_nodes(tree, *rig);
  for (Index index = 0; index < tree.nodes.size(); ++index) {
    if (!rig->roles[index].joint && rig->roles[index].place == none) {
      rig->named_bones.emplace_back(tree.nodes[index].name, index);
    }
  }
  for (Index index = 0; index < data.clips.size(); ++index) {
    inside("clips", index, [&] { rig->add_clip(data.clips[index]); });
  }
  return rig;
}

}  // namespace myriad::detail
