#pragma once

#include <vector>

#include "scene/scene_state.hpp"

// Deformed parts in the pose that they have now, in their nodes' space. For slots that have `pose_bounds`, after
// `settle_deformers`.
namespace myriad::detail {

/// Of one of the part's meshes. Costs O(vertices).
[[nodiscard]] std::vector<Vec3> posed_positions(const SceneState& scene, std::uint32_t slot, std::uint32_t mesh);
/// Around each joint's vertices, and so a little loose. Costs O(joints).
[[nodiscard]] Bounds posed_joint_bounds(SceneState& scene, std::uint32_t slot);

}  // namespace myriad::detail
