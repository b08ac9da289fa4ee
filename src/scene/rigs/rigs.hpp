#pragma once

#include <map>

#include "animation/pose_bounds.hpp"
#include "animation/sampler.hpp"
#include "scene/deformers.hpp"
#include "scene/rig_events.hpp"
#include "scene/rigs/rig_asset.hpp"

// The state of a scene's players, and of the nodes that they deform.
namespace myriad::detail {

/// One clip that a player plays. Its time and weight are those at Rig::since.
struct Playing {
  std::uint32_t clip = 0;
  bool loop = true;
  float weight = 1;
  float faded_weight = 1;  ///< At the end of the fade, if there is one.
  double time = 0;
  double speed = 1;
  double duration = 0;

  [[nodiscard]] double time_after(double seconds) const;
  /// Until it stops at its end: infinite if it never does.
  [[nodiscard]] double seconds_left() const;
};

/// A player. Its clips' times follow from the scene's clock when they are asked for, so one that loops needs no work
/// as the clock moves.
struct Rig {
  std::vector<Playing> playing{};  ///< The first is `Player::clip`.
  double since = 0;                ///< On the scene's clock.
  double fade_left = 0;
  double next_event = 0;  ///< When a fade ends or all clips have, on the scene's clock.
  bool running = false;
  bool paused = false;
  bool moves_nodes = false;
  std::vector<animation::Held> held{};  ///< Sorted by bone.

  std::shared_ptr<RigAsset> asset{};
  std::vector<Ref> nodes{};  ///< By RigAsset::Role::place. Like all its references to nodes, they may be stale.
  std::vector<Ref> deformed{};
  struct Follower {
    std::uint32_t bone = 0;
    Ref node{};
  };
  std::vector<Follower> followers{};  ///< Made by `Player::joint`, right below the player's node.

  [[nodiscard]] double elapsed(double now) const { return running ? now - since : 0; }
  [[nodiscard]] float weight_after(const Playing& clip, double seconds) const;
  /// Whether the pose is other than one clip's or the stored one.
  [[nodiscard]] bool mixes() const;
  /// Sorted.
  [[nodiscard]] std::vector<std::uint32_t> clips() const;
};

/// What deforms a node's parts.
struct Deformer {
  Ref rig{};                                ///< Once it is gone, the pose is the stored one.
  std::shared_ptr<const RigAsset> asset{};  ///< Null if there are only weights set by hand.
  std::uint32_t bone = 0;
  std::uint32_t skin = none;
  PoseSize size{};
  std::vector<float> held_weights{};
};

/// What was worked out about one mesh under one skin.
struct SkinnedMesh {
  /// The clip or `none`, and the ranges of the morph weights.
  using Motion = std::pair<std::uint32_t, std::vector<animation::Interval>>;
  std::optional<animation::JointBounds> joint_bounds;  ///< None if the mesh names joints that the skin lacks.
  std::map<Motion, Bounds> bounds;
};

struct Rigs {
  Pool<Rig> players;
  DirtySet watched;  ///< Players that run, and have nodes to move or an event ahead.

  Pool<Deformer> deformers;
  DirtySet animated;   ///< Deformed nodes whose players run.
  DirtySet unsettled;  ///< Nodes whose pose sizes and bounds may be out of date.
  DirtySet changed_meshes;

  /// By mesh, and by skin; an empty pointer stands for no skin. Every mesh of a deformed node has an entry.
  std::map<std::uint32_t, std::map<std::weak_ptr<const animation::Skin>, SkinnedMesh, std::owner_less<>>> meshes;
  struct SharedBox {
    std::uint32_t index = 0;  ///< In SceneState::pose_bounds.
    std::uint32_t users = 0;
  };
  /// Parts with equal boxes share one, and so an appearance. A box never changes: its parts move to another.
  std::map<std::array<double, 6>, SharedBox> boxes;
};

/// This thread's, set to the player's pose now. With no player, to the stored pose.
[[nodiscard]] animation::Sampler& sampler_of(const SceneState& scene, const RigAsset& asset, const Rig* rig);

/// Gives a player, with nothing playing, to a node that has none.
Ref add_player(SceneState& scene, std::uint32_t node, std::shared_ptr<RigAsset> asset);
/// Has the player deform the node, as that bone. `skin` may be `none`.
void add_deformer(SceneState& scene, std::uint32_t node, Ref rig, std::uint32_t bone, std::uint32_t skin);
/// The node's, which is made if need be.
Deformer& deformer_of(SceneState& scene, std::uint32_t node);

/// Calls `change` with the player's times and weights as they are now, and then brings all that follows from it up to
/// date. `change` must not fail.
void change_player(SceneState& scene, std::uint32_t player, const std::function<void(Rig&)>& change = {});
/// Marks the pose bounds of the player's deformed nodes as out of date.
void unsettle(SceneState& scene, const Rig& rig);

/// The most that any of the node's meshes has.
[[nodiscard]] std::uint32_t morph_target_count(const SceneState& scene, std::uint32_t node);

}  // namespace myriad::detail
