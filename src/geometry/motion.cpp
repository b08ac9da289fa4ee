#include "geometry/motion.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "geometry/mesh_access.hpp"

namespace myriad::geometry {
namespace {

using Groups = std::vector<std::uint32_t>;

// How far a point swings for each unit of its distance from the pivot: about 50 degrees. Under 1, a rigid part gets
// the same errors as it would with no skin.
constexpr double joint_swing = 0.85;
constexpr double farthest_motion = 1e6;  // so that squares fit a float

/// Splits the groups whose vertices differ in `values`.
template <class Value>
void split(Groups& groups, const std::vector<Value>& values) {
  if (values.empty()) {
    return;
  }
  const std::array<meshopt_Stream, 2> streams{
      {{groups.data(), sizeof(std::uint32_t), sizeof(std::uint32_t)}, {values.data(), sizeof(Value), sizeof(Value)}}};
  Groups finer(groups.size());
  meshopt_generateVertexRemapMulti(finer.data(), nullptr, groups.size(), groups.size(), streams.data(), streams.size());
  groups = std::move(finer);
}

/// A rotation for each trial pose. Steps by irrational shares of a turn spread them evenly, with no two alike.
using Turns = std::array<glm::dquat, 3>;
Turns turns_of(std::size_t number) {
  constexpr DVec3 stride{std::numbers::sqrt2, std::numbers::sqrt3, std::numbers::phi};
  Turns turns{};
  for (std::size_t pose = 0; pose < turns.size(); ++pose) {
    const auto steps = static_cast<double>((number + 1) * (pose + 1));
    turns[pose] = glm::dquat{2 * std::numbers::pi * glm::fract(steps * stride)};
  }
  return turns;
}

glm::dmat3 turned(const Turns& turns, DVec3 offset) {
  return {turns[0] * offset, turns[1] * offset, turns[2] * offset};
}

/// Calls `visit(joint, share)` for each joint that moves the vertex. The shares sum to 1.
template <class Visit>
void for_each_joint_share(const MeshData& mesh, std::size_t vertex, Visit visit) {
  double sum = 0;
  for_each_joint(mesh, vertex, [&](std::size_t /*joint*/, float weight) { sum += weight; });
  for_each_joint(mesh, vertex, [&](std::size_t joint, float weight) { visit(joint, weight / sum); });
}

struct Joint {
  DVec3 moment{0};
  double weight = 0;
  Turns turns{};
};

std::vector<Joint> joints_of(const MeshData& mesh) {
  std::vector<Joint> joints;
  for (std::size_t vertex = 0; vertex < mesh.skin0.size(); ++vertex) {
    for_each_joint_share(mesh, vertex, [&](std::size_t joint, double share) {
      while (joints.size() <= joint) {
        joints.push_back({.turns = turns_of(joints.size())});
      }
      joints[joint].moment += share * DVec3{mesh.positions[vertex]};
      joints[joint].weight += share;
    });
  }
  return joints;
}

}  // namespace

bool can_deform(const MeshData& mesh) { return !mesh.skin0.empty() || !mesh.morph_targets.empty(); }

Groups motion_groups(const MeshData& mesh) {
  Groups groups(mesh.positions.size());
  split(groups, mesh.skin0);
  split(groups, mesh.skin1);
  for (const MorphTarget& target : mesh.morph_targets) {
    for (const std::vector<Vec3>* deltas : {&target.positions, &target.normals, &target.tangents}) {
      split(groups, *deltas);
    }
  }
  return groups;
}

Groups equal_groups(const MeshData& mesh) {
  Groups groups = motion_groups(mesh);
  const auto split_by = [&](const auto&... attributes) { (split(groups, attributes), ...); };
  split_by(mesh.positions, mesh.normals, mesh.tangents, mesh.uv0, mesh.uv1, mesh.colors, mesh.custom0, mesh.custom1);
  return groups;
}

std::vector<Motion> trial_motions(const MeshData& mesh, double scale) {
  std::vector<glm::dmat3> sums(mesh.positions.size(), glm::dmat3{0});
  const std::vector<Joint> joints = joints_of(mesh);
  for (std::size_t vertex = 0; vertex < mesh.skin0.size(); ++vertex) {
    for_each_joint_share(mesh, vertex, [&](std::size_t number, double share) {
      const Joint& joint = joints[number];
      const DVec3 lever = DVec3{mesh.positions[vertex]} - joint.moment / joint.weight;
      sums[vertex] += turned(joint.turns, joint_swing * share * lever);
    });
  }
  std::size_t number = joints.size();
  for (const MorphTarget& target : mesh.morph_targets) {
    const Turns turns = turns_of(number++);
    for (std::size_t vertex = 0; vertex < target.positions.size(); ++vertex) {
      sums[vertex] += turned(turns, DVec3{target.positions[vertex]});
    }
  }
  std::vector<Motion> motions(sums.size());
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
    for (int pose = 0; pose < 3; ++pose) {
      // Over the root of 3, so that the length of all nine numbers is the mean length in a pose.
      const DVec3 moved = sums[vertex][pose] / (scale * std::numbers::sqrt3);
      motions[vertex][pose] = glm::clamp(moved, -farthest_motion, farthest_motion);
    }
  }
  return motions;
}

float gap_between(const Motion& first, const Motion& second) {
  const Motion gap = first - second;
  return std::sqrt(glm::dot(gap[0], gap[0]) + glm::dot(gap[1], gap[1]) + glm::dot(gap[2], gap[2]));
}

}  // namespace myriad::geometry
