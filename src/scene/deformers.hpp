#pragma once

#include <glm/ext/matrix_float3x4.hpp>
#include <span>

#include "scene/scene_state.hpp"

// Skins and morph targets, as a renderer sees them. A node's parts share one pose, and a part is deformed if its
// appearance has `pose_bounds`. Whenever a node's size below changes, Changes::poses and its parts' states are marked.
namespace myriad::detail {

struct PoseSize {
  std::uint32_t joints = 0;
  std::uint32_t weights = 0;
  bool operator==(const PoseSize&) const = default;
};

/// All 0 for a slot that is free, or no deformed node.
[[nodiscard]] PoseSize pose_size(const SceneState& scene, std::uint32_t node);

/// Each joint is the three rows of a matrix from the mesh's space to the node's own. After `publish`, safe from many
/// threads at once. It writes every element and reads none.
void evaluate_pose(const SceneState& scene, std::uint32_t node, std::span<glm::mat3x4> joints,
                   std::span<float> weights);

}  // namespace myriad::detail
