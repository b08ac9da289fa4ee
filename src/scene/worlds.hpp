#pragma once

#include "scene/handles.hpp"

// Which world each slot is in. Worlds are named by their numbers: see `no_world`.
namespace myriad::detail {

/// Raises an error unless the handle is empty or lives in this scene.
[[nodiscard]] inline std::uint32_t world_number(const SceneState& scene, const World& world) {
  return world ? ref_in(scene, world).index + 1 : no_world;
}

/// The same for a node below `parent`, which may be `none`. Raises an error if that is in another.
[[nodiscard]] std::uint32_t checked_world(const SceneState& scene, const World& world, std::uint32_t parent);

[[nodiscard]] inline bool shows_in(const NodeTable& nodes, std::uint32_t slot, std::uint32_t world) {
  return nodes.worlds[slot] == no_world || nodes.worlds[slot] == world;
}

void move_to_world(SceneState& scene, std::uint32_t slot, std::uint32_t world);
void move_subtree_to_world(SceneState& scene, std::uint32_t root, std::uint32_t world);

}  // namespace myriad::detail
