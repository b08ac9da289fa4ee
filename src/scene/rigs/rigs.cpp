// Players' clocks, and the nodes that they move.
#include "scene/rigs/rigs.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "scene/hierarchy.hpp"
#include "scene/slots.hpp"

namespace myriad::detail {
namespace {

using animation::BoneChannels;

constexpr double never = std::numeric_limits<double>::infinity();
/// Ten steps of a tenth make a second, and keys' times are floats.
constexpr double time_rounding = 1e-7;

/// New values for some of a node's pose.
struct NodeMove {
  std::uint32_t slot = 0;
  LocalPose pose{};
  bool position = true;
  bool rotation = true;
  bool scale = true;
};
using NodeMoves = std::vector<NodeMove>;

void make_moves(SceneState& scene, const NodeMoves& moves) {
  NodeTable& nodes = scene.nodes;
  for (const auto& [slot, pose, position, rotation, scale] : moves) {
    if (position && nodes.cores[slot].position != pose.position && is_finite(pose.position)) {
      nodes.cores[slot].position = pose.position;
      mark_pose(nodes, slot, scene.pending.positions, scene.stale);
    }
    if (rotation && nodes.rotations[slot] != pose.rotation && std::isfinite(pose.rotation.w)) {
      nodes.rotations.set(slot, pose.rotation);
      mark_pose(nodes, slot, scene.pending.bases, scene.stale);
    }
    if (scale && (nodes.scales[slot] != pose.scale || nodes.shears[slot] != pose.shear) && is_finite(pose.scale)) {
      set_scale(scene, slot, pose.scale, pose.shear);
    }
  }
}

/// For the properties that the clip has tracks for, whether or not it plays.
void plan_node_moves(const SceneState& scene, const Rig& rig, std::uint32_t clip, NodeMoves& moves) {
  const RigAsset& asset = *rig.asset;
  if (!asset.moves_nodes[clip]) {
    return;
  }
  animation::Sampler& sampler = sampler_of(scene, asset, &rig);
  for (const BoneChannels& moved : asset.skeleton.clips[clip].bones) {
    const RigAsset::Role& role = asset.roles[moved.bone];
    if (asset.moves_directly(moved.bone) && scene.nodes.holds(rig.nodes[role.place])) {
      const animation::Bone& bone = asset.skeleton.bones[moved.bone];
      const animation::Transform pose = sampler.local(moved.bone);
      moves.push_back({rig.nodes[role.place].index,
                       {pose.position == bone.stored.position ? role.stored_position : DVec3{pose.position},
                        animation::as_quaternion(pose.rotation), pose.scale, bone.shear},
                       moved.of(Property::position).keys != 0,
                       moved.of(Property::rotation).keys != 0,
                       moved.of(Property::scale).keys != 0});
    }
  }
}

void plan_joint_moves(const SceneState& scene, const Rig& rig, NodeMoves& moves) {
  const RigAsset& asset = *rig.asset;
  animation::Sampler& sampler = sampler_of(scene, asset, &rig);
  const auto plan = [&](Ref node, std::uint32_t bone, std::uint32_t anchor, const DMat4& parent_from_anchor) {
    if (!scene.nodes.holds(node)) {
      return;
    }
    const DMat4 matrix = parent_from_anchor * animation::matrix_of(sampler.relative(bone, anchor));
    if (glm::length(glm::abs(matrix[0]) + glm::abs(matrix[1]) + glm::abs(matrix[2]) + glm::abs(matrix[3])) <
        largest_float) {
      moves.push_back({node.index, decompose(matrix)});
    }
  };
  for (const auto& [bone, anchor] : asset.placed_joints) {
    plan(rig.nodes[asset.roles[bone].place], bone, anchor, DMat4{1});
  }
  for (const auto& [bone, node] : rig.followers) {
    plan(node, bone, none, asset.copy_from_model);
  }
}

void plan_moves(const SceneState& scene, const Rig& rig, NodeMoves& moves) {
  for (const Playing& clip : rig.playing) {
    plan_node_moves(scene, rig, clip.clip, moves);
  }
  plan_joint_moves(scene, rig, moves);
}

bool moves_nodes(const Rig& rig) {
  return !rig.followers.empty() || !rig.asset->placed_joints.empty() ||
         std::ranges::any_of(rig.playing,
                             [&](const Playing& clip) -> bool { return rig.asset->moves_nodes[clip.clip]; });
}

/// Makes `now` the moment that the player's times and weights are given for.
void catch_up(Rig& rig, double now) {
  const double seconds = rig.elapsed(now);
  for (Playing& clip : rig.playing) {
    clip.time = clip.time_after(seconds);
    clip.weight = rig.weight_after(clip, seconds);
  }
  if (rig.fade_left > 0) {
    rig.fade_left -= std::max(seconds, 0.0);
    if (rig.fade_left <= time_rounding) {
      rig.fade_left = 0;
      std::erase_if(rig.playing, [](const Playing& clip) { return clip.faded_weight == 0; });
      for (Playing& clip : rig.playing) {
        clip.weight = clip.faded_weight;
      }
    }
  }
  rig.since = now;
}

/// Seconds until its fade ends, or else until nothing moves.
double seconds_to_event(const Rig& rig) {
  double seconds = 0;
  for (const Playing& clip : rig.playing) {
    seconds = std::max(seconds, clip.speed == 0 || clip.duration == 0 ? 0 : clip.seconds_left());
  }
  return rig.fade_left > 0 ? rig.fade_left : seconds;
}

void set_member(DirtySet& set, std::uint32_t index, bool member) { member ? set.mark(index) : set.unmark(index); }

void mark_deformed(SceneState& scene, const Rig& rig) {
  for (const Ref node : rig.deformed) {
    if (scene.nodes.holds(node)) {
      scene.pending.deformers.mark(node.index);
      set_member(scene.rigs->animated, node.index, rig.running);
    }
  }
}

}  // namespace

double Playing::time_after(double seconds) const {
  const double later = time + (seconds * speed);
  if (!loop || duration == 0) {
    return std::clamp(later, 0.0, duration);
  }
  return std::clamp(later - (duration * std::floor(later / duration)), 0.0, duration);
}

double Playing::seconds_left() const {
  const double way = speed < 0 ? time : duration - time;
  if (loop) {
    return never;
  }
  return way <= time_rounding * std::max(duration, 1.0) ? 0 : way / std::abs(speed);
}

float Rig::weight_after(const Playing& clip, double seconds) const {
  return fade_left > 0
             ? std::lerp(clip.weight, clip.faded_weight, static_cast<float>(std::clamp(seconds / fade_left, 0.0, 1.0)))
             : clip.weight;
}

bool Rig::mixes() const {
  return playing.size() > 1 || fade_left > 0 || (!playing.empty() && playing.front().weight < 1);
}

std::vector<std::uint32_t> Rig::clips() const {
  std::vector<std::uint32_t> indices(playing.size());
  std::ranges::transform(playing, indices.begin(), &Playing::clip);
  std::ranges::sort(indices);
  return indices;
}

animation::Sampler& sampler_of(const SceneState& scene, const RigAsset& asset, const Rig* rig) {
  thread_local animation::Sampler sampler;
  if (rig == nullptr) {
    sampler.start(asset.skeleton);
    return sampler;
  }
  sampler.start(asset.skeleton, rig->held);
  const double seconds = rig->elapsed(scene.time);
  for (const Playing& clip : rig->playing) {
    sampler.add(clip.clip, static_cast<float>(clip.time_after(seconds)), rig->weight_after(clip, seconds));
  }
  return sampler;
}

constinit Plugin rigs_plugin{.after_clock = advance_players, .settle = settle_deformers};

void reset_rigs(SceneState& scene) { scene.rigs = std::make_shared<Rigs>(); }

Ref add_player(SceneState& scene, std::uint32_t node, std::shared_ptr<RigAsset> asset) {
  scene.use(rigs_plugin);
  std::vector<Ref> nodes(asset->places);
  const Ref player = scene.rigs->players.add({.asset = std::move(asset), .nodes = std::move(nodes)});
  scene.nodes.players.set(node, player.index);
  return player;
}

void remove_player(SceneState& scene, std::uint32_t node) {
  const std::uint32_t player = scene.nodes.players[node];
  Rig& rig = scene.rigs->players[player];
  rig.running = false;
  mark_deformed(scene, rig);
  unsettle(scene, rig);
  scene.rigs->watched.unmark(player);
  scene.rigs->players.remove(player);
  scene.nodes.players.reset(node);
}

void unsettle(SceneState& scene, const Rig& rig) {
  for (const Ref node : rig.deformed) {
    if (scene.nodes.holds(node)) {
      scene.rigs->unsettled.mark(node.index);
    }
  }
}

void change_player(SceneState& scene, std::uint32_t player, const std::function<void(Rig&)>& change) {
  Rig& rig = scene.rigs->players[player];
  const std::vector<std::uint32_t> earlier_clips = rig.clips();
  const bool mixed = rig.mixes();
  catch_up(rig, scene.time);
  if (change) {
    change(rig);
  }

  const double seconds = seconds_to_event(rig);
  rig.running = !rig.paused && seconds > 0;
  rig.next_event = scene.time + (seconds * (1 - time_rounding));
  rig.moves_nodes = moves_nodes(rig);
  set_member(scene.rigs->watched, player, rig.running && (seconds != never || rig.moves_nodes));
  mark_deformed(scene, rig);

  NodeMoves moves;
  if (const std::vector<std::uint32_t> clips = rig.clips(); clips != earlier_clips || mixed != rig.mixes()) {
    unsettle(scene, rig);
    for (const std::uint32_t clip : earlier_clips) {
      if (!std::ranges::binary_search(clips, clip)) {
        plan_node_moves(scene, rig, clip, moves);
      }
    }
  }
  plan_moves(scene, rig, moves);
  make_moves(scene, moves);
}

void advance_players(SceneState& scene) {
  Rigs& rigs = *scene.rigs;
  scene.pending.poses.merge(rigs.animated);
  std::vector<std::uint32_t> movers;
  rigs.watched.for_each([&](std::uint32_t player) {
    if (const Rig& rig = rigs.players[player]; scene.time >= rig.next_event) {
      change_player(scene, player);
    } else if (rig.moves_nodes) {
      movers.push_back(player);
    }
  });
  constexpr std::size_t grain = 128;
  std::vector<NodeMoves> runs((movers.size() + grain - 1) / grain);
  parallel_for(*scene.options.jobs, movers.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      plan_moves(scene, rigs.players[movers[index]], runs[begin / grain]);
    }
  });
  for (const NodeMoves& moves : runs) {
    make_moves(scene, moves);
  }
}

}  // namespace myriad::detail
