#pragma once

#include <memory>
#include <myriad/model.hpp>

#include "animation/skeleton.hpp"
#include "scene/model_asset.hpp"

namespace myriad::detail {

/// What the players of a model's copies share. There is a bone for each of the model's nodes.
struct RigAsset {
  struct Role {
    DVec3 stored_position{0};    ///< The bone has it in floats.
    std::uint32_t place = none;  ///< In Rig::nodes; `none` if copies have no node for it.
    bool joint = false;
  };
  /// A joint that copies have a node for.
  struct PlacedJoint {
    std::uint32_t bone = 0;
    std::uint32_t anchor = none;  ///< The nearest bone above it that has a node too.
  };

  std::string name;  ///< For errors.
  Ref model{};       ///< Empty for a player that `Node::add_player` made.
  animation::Skeleton skeleton;
  std::vector<std::shared_ptr<const animation::Skin>> skins;
  std::vector<Role> roles;
  std::uint32_t places = 0;
  std::vector<PlacedJoint> placed_joints;
  /// The joints, and after them the other bones that have no node.
  std::vector<std::pair<std::string, std::uint32_t>> named_bones;
  std::vector<bool> moves_nodes;  ///< For each clip: whether it sets the pose of a node that is no joint.
  DMat4 copy_from_model{1};

  void add_bone(const LocalPose& pose, std::uint32_t parent, std::vector<float> weights);
  /// Raises an error for a bad clip, and then changes nothing.
  void add_clip(const Clip& clip);
  [[nodiscard]] std::vector<ClipInfo> clips() const;
  [[nodiscard]] bool moves_directly(std::uint32_t bone) const {
    return roles[bone].place != none && !roles[bone].joint;
  }
};

/// Checks the model's skins, weights and clips. `tree` holds its nodes, and `data` still has its meshes.
[[nodiscard]] std::shared_ptr<RigAsset> checked_rig(const ModelData& data, const ModelTree& tree, std::string name);

}  // namespace myriad::detail
