// Skinned and morphed nodes: their poses, and the boxes that hold them.
#include <algorithm>

#include "scene/parts.hpp"
#include "scene/rigs/posed_parts.hpp"
#include "scene/rigs/rigs.hpp"

namespace myriad::detail {
namespace {

using animation::Affine;
using animation::Interval;

const Deformer& deformer_at(const SceneState& scene, std::uint32_t node) {
  return scene.rigs->deformers[scene.nodes.deformers[node]];
}

const Rig* rig_of(const SceneState& scene, const Deformer& deformer) { return scene.rigs->players.find(deformer.rig); }

template <class Visit>
void for_each_mesh_at(const SceneState& scene, std::uint32_t slot, const Visit& visit) {
  if (const Appearance* appearance = scene.appearances.find(scene.nodes.appearances[slot])) {
    scene.for_each_mesh(appearance->key, visit);
  }
}

template <class Visit>
void for_each_mesh_of_node(const SceneState& scene, std::uint32_t node, const Visit& visit) {
  for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) { for_each_mesh_at(scene, slot, visit); });
}

SkinnedMesh& skinned_mesh(SceneState& scene, const Deformer& deformer, std::uint32_t mesh) {
  static const std::shared_ptr<const animation::Skin> no_skin;
  const auto& skin = deformer.skin != none ? deformer.asset->skins[deformer.skin] : no_skin;
  auto& by_skin = scene.rigs->meshes[mesh];
  if (const auto found = by_skin.find(skin); found != by_skin.end()) {
    return found->second;
  }
  std::erase_if(by_skin, [](const auto& entry) { return entry.first.expired() && no_skin.owner_before(entry.first); });
  SkinnedMesh made;
  if (const MeshData& data = *scene.meshes[mesh].data; !skin || animation::joints_needed(data) <= skin->joints.size()) {
    made.joint_bounds.emplace(data, skin.get());
  }
  return by_skin.emplace(skin, std::move(made)).first->second;
}

/// The least power of two that is no less.
double power_above(double value) { return std::exp2(std::ceil(std::log2(value))); }

/// Weights set by hand get a wide range, so that the box seldom changes and nodes share it.
std::vector<Interval> weight_ranges(const Deformer& deformer, std::span<const std::uint32_t> clips) {
  if (deformer.held_weights.empty()) {
    return deformer.asset ? animation::weight_ranges(deformer.asset->skeleton, deformer.bone, clips)
                          : std::vector<Interval>{};
  }
  const auto outward = [](float size) {
    return static_cast<float>(std::min(power_above(std::max(size, 1.0F)), largest_float));
  };
  const auto [low, high] = std::ranges::minmax(deformer.held_weights);
  return std::vector<Interval>(deformer.size.weights, {low < 0 ? -outward(-low) : 0, outward(high)});
}

/// Out to a grid of about an eighth of its size, for the same reason.
Bounds coarsened(const Bounds& box) {
  const double step = power_above(glm::length(box.size()) / 16);
  return step > 0 ? Bounds{glm::floor(box.min / step) * step, glm::ceil(box.max / step) * step} : box;
}

/// Of a mesh that fits the skin, in all poses that the deformer may take until its player is next changed.
Bounds motion_bounds(const SceneState& scene, const Deformer& deformer, const animation::JointBounds& mesh,
                     std::map<SkinnedMesh::Motion, Bounds>& known) {
  const Rig* rig = rig_of(scene, deformer);
  const std::vector<std::uint32_t> clips = rig != nullptr ? rig->clips() : std::vector<std::uint32_t>{};
  const std::vector<Interval> weights = weight_ranges(deformer, clips);
  if (deformer.skin == none) {
    return animation::pose_bounds(mesh.morphed(weights), {});
  }
  const animation::Skeleton& skeleton = deformer.asset->skeleton;
  const animation::Skin& skin = *deformer.asset->skins[deformer.skin];
  const auto standing = [&] {
    return animation::pose_bounds(mesh.morphed(weights), sampler_of(scene, *deformer.asset, rig).chain(skin));
  };
  if (rig != nullptr && (rig->mixes() || !rig->held.empty())) {
    const Bounds box =
        clips.empty() ? standing() : animation::reach_bounds(mesh.morphed(weights), skeleton, skin, clips, rig->held);
    return rig->held.empty() ? box : coarsened(box);
  }
  SkinnedMesh::Motion motion{clips.empty() ? none : clips.front(), weights};
  auto found = known.find(motion);
  if (found == known.end()) {
    const Bounds box =
        clips.empty() ? standing() : animation::clip_bounds(mesh.morphed(weights), skeleton, skin, clips.front());
    found = known.emplace(std::move(motion), box).first;
  }
  return found->second;
}

/// Nothing for a part that is not deformed.
std::optional<Bounds> part_motion_bounds(SceneState& scene, const Deformer& deformer, std::uint32_t slot) {
  Bounds bounds;
  bool deformed = false;
  bool fits = true;
  for_each_mesh_at(scene, slot, [&](std::uint32_t mesh) {
    const MeshData& data = *scene.meshes[mesh].data;
    deformed = deformed || !data.morph_targets.empty() || (deformer.skin != none && !data.skin0.empty());
    SkinnedMesh& skinned = skinned_mesh(scene, deformer, mesh);
    fits = fits && skinned.joint_bounds;
    if (skinned.joint_bounds) {
      bounds.include(motion_bounds(scene, deformer, *skinned.joint_bounds, skinned.bounds));
    }
  });
  if (!deformed || !fits) {
    return {};
  }
  constexpr double vast = 1e18;  // for poses that overflow; a float can hold its square
  if (bounds.empty() || !is_finite(bounds.size())) {
    return Bounds{DVec3{-vast}, DVec3{vast}};
  }
  const DVec3 rounding = 1e-5 * glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
  return Bounds{bounds.min - rounding, bounds.max + rounding};
}

std::array<double, 6> key_of(const Bounds& box) {
  return {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
}

void set_pose_bounds(SceneState& scene, std::uint32_t slot, const std::optional<Bounds>& box) {
  auto& boxes = scene.rigs->boxes;
  const std::uint32_t before = scene.nodes.pose_bounds[slot];
  std::uint32_t index = none;
  if (box) {
    Rigs::SharedBox& shared = boxes[key_of(*box)];
    if (shared.users++ == 0) {
      shared.index = scene.pose_bounds.add(*box).index;
    }
    index = shared.index;
  }
  if (index != before) {
    scene.nodes.pose_bounds.set(slot, index);
    if (scene.nodes.appearances[slot] != none) {
      restate_slot(scene, slot);
    }
  }
  if (before != none) {
    if (const auto shared = boxes.find(key_of(scene.pose_bounds[before])); --shared->second.users == 0) {
      boxes.erase(shared);
      scene.pose_bounds.remove(before);
    }
  }
}

void settle(SceneState& scene, std::uint32_t node) {
  Deformer& deformer = deformer_of(scene, node);
  const PoseSize before = deformer.size;
  deformer.size = {
      deformer.skin != none ? static_cast<std::uint32_t>(deformer.asset->skins[deformer.skin]->joints.size()) : 0,
      morph_target_count(scene, node)};
  bool deformed = false;
  for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) {
    const std::optional<Bounds> box = part_motion_bounds(scene, deformer, slot);
    set_pose_bounds(scene, slot, box);
    deformed = deformed || box;
  });
  if (!deformed) {
    deformer.size = {};
  }
  scene.pending.deformers.mark(node);
  if (deformer.size != before) {
    restate_node(scene, node);
  }
}

}  // namespace

std::uint32_t morph_target_count(const SceneState& scene, std::uint32_t node) {
  std::size_t count = 0;
  for_each_mesh_of_node(
      scene, node, [&](std::uint32_t mesh) { count = std::max(count, scene.meshes[mesh].data->morph_targets.size()); });
  return static_cast<std::uint32_t>(count);
}

Deformer& deformer_of(SceneState& scene, std::uint32_t node) {
  if (scene.nodes.deformers[node] == none) {
    scene.use(rigs_plugin);
    scene.nodes.deformers.set(node, scene.rigs->deformers.add({}).index);
  }
  return scene.rigs->deformers[scene.nodes.deformers[node]];
}

void add_deformer(SceneState& scene, std::uint32_t node, Ref rig, std::uint32_t bone, std::uint32_t skin) {
  Rig& player = scene.rigs->players[rig.index];
  Deformer& deformer = deformer_of(scene, node);
  deformer = {rig, player.asset, bone, skin, deformer.size};
  player.deformed.push_back({node, scene.nodes.cores[node].generation});
  scene.rigs->unsettled.mark(node);
  scene.pending.deformers.mark(node);
}

void remove_deformer(SceneState& scene, std::uint32_t node) {
  for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) { set_pose_bounds(scene, slot, {}); });
  scene.rigs->deformers.remove(scene.nodes.deformers[node]);
  scene.nodes.deformers.reset(node);
  scene.rigs->animated.unmark(node);
  scene.rigs->unsettled.unmark(node);
  scene.pending.deformers.mark(node);
}

void deformed_part_changed(SceneState& scene, std::uint32_t slot) {
  if (scene.nodes.appearances[slot] == none) {
    set_pose_bounds(scene, slot, {});
  }
  scene.rigs->unsettled.mark(scene.nodes.owner(slot));
}

void mesh_changed(SceneState& scene, std::uint32_t mesh) {
  if (scene.rigs->meshes.erase(mesh) != 0) {
    scene.rigs->changed_meshes.mark(mesh);
  }
}

void settle_deformers(SceneState& scene) {
  Rigs& rigs = *scene.rigs;
  for (std::uint32_t node = 0; rigs.changed_meshes.any() && node < scene.nodes.deformers.size(); ++node) {
    if (scene.nodes.deformers[node] == none) {
      continue;
    }
    for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) {
      const PartRefs part = part_at(scene, slot);
      if (part.levels || (part.mesh && rigs.changed_meshes.contains(part.mesh.index))) {
        rigs.unsettled.mark(node);
      }
    });
  }
  rigs.changed_meshes.clear();
  rigs.unsettled.for_each([&](std::uint32_t node) { settle(scene, node); });
  rigs.unsettled.clear();
}

PoseSize pose_size(const SceneState& scene, std::uint32_t node) {
  return scene.nodes.deformers[node] != none ? deformer_at(scene, node).size : PoseSize{};
}

void evaluate_pose(const SceneState& scene, std::uint32_t node, std::span<glm::mat3x4> joints,
                   std::span<float> weights) {
  if (joints.empty() && weights.empty()) {
    return;
  }
  const Deformer& deformer = deformer_at(scene, node);
  std::span<const float> known = deformer.held_weights;
  if (deformer.asset) {
    animation::Sampler& sampler = sampler_of(scene, *deformer.asset, rig_of(scene, deformer));
    if (!joints.empty()) {
      sampler.skin(*deformer.asset->skins[deformer.skin], joints);
    }
    if (known.empty() && !weights.empty()) {
      known = sampler.weights(deformer.bone);
    }
  }
  for (std::size_t target = 0; target < weights.size(); ++target) {
    weights[target] = target < known.size() ? known[target] : 0;
  }
}

std::vector<Vec3> posed_positions(const SceneState& scene, std::uint32_t slot, std::uint32_t mesh) {
  const std::uint32_t node = scene.nodes.owner(slot);
  std::vector<Affine> joints(pose_size(scene, node).joints);
  std::vector<float> weights(pose_size(scene, node).weights);
  evaluate_pose(scene, node, joints, weights);
  return animation::posed_positions(*scene.meshes[mesh].data, joints, weights);
}

Bounds posed_joint_bounds(SceneState& scene, std::uint32_t slot) {
  const std::uint32_t node = scene.nodes.owner(slot);
  const Deformer& deformer = deformer_at(scene, node);
  std::vector<float> weights(deformer.size.weights);
  evaluate_pose(scene, node, {}, weights);
  std::vector<Interval> ranges(weights.size());
  std::ranges::transform(weights, ranges.begin(), [](float weight) { return Interval{weight, weight}; });
  std::span<const Affine> chain;
  if (deformer.skin != none) {
    chain = sampler_of(scene, *deformer.asset, rig_of(scene, deformer)).chain(*deformer.asset->skins[deformer.skin]);
  }
  Bounds bounds;
  for_each_mesh_at(scene, slot, [&](std::uint32_t mesh) {
    if (const std::optional<animation::JointBounds>& joint_bounds = skinned_mesh(scene, deformer, mesh).joint_bounds) {
      bounds.include(animation::pose_bounds(joint_bounds->morphed(ranges), chain));
    }
  });
  return bounds;
}

}  // namespace myriad::detail
