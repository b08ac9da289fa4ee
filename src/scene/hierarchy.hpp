#pragma once

#include "scene/pose.hpp"
#include "scene/scene_state.hpp"

// Parents, children, and what passes down between them. Nothing here recurses.
namespace myriad::detail {

/// Makes a root the child of `parent`, in front of its child `before`, or last. Its world values stay what they were.
void link(NodeTable& nodes, std::uint32_t slot, std::uint32_t parent, std::uint32_t before = none);
void unlink(NodeTable& nodes, std::uint32_t slot);

/// The slot that follows in a walk of `root`'s subtree, parents first; `none` at the end.
[[nodiscard]] std::uint32_t next_in_subtree(const NodeTable& nodes, std::uint32_t slot, std::uint32_t root);
/// Whether `slot` is `root` or below it. Costs the lesser of the one's depth and the other's size.
[[nodiscard]] bool is_in_subtree(const NodeTable& nodes, std::uint32_t slot, std::uint32_t root);

/// Extra parts are visited too. `visit` must leave the links alone.
template <class Visit>
void for_each_in_subtree(const NodeTable& nodes, std::uint32_t root, const Visit& visit) {
  for (std::uint32_t slot = root; slot != none; slot = next_in_subtree(nodes, slot, root)) {
    visit(slot);
  }
}

/// Gives a slot that was just made and linked its world values.
void inherit(NodeTable& nodes, std::uint32_t slot);
/// Brings all world values up to date, and marks those that changed. Costs O(slots at or below the stale ones).
void resolve(SceneState& scene);
/// Current, also between a change and `resolve`. For `none`, the world itself.
[[nodiscard]] WorldPose world_of(SceneState& scene, std::uint32_t slot);

/// Records a change to a slot's own pose. A root's shows in `changed` at once; all else follows in `resolve`.
template <class Marks>
inline void mark_pose(const NodeTable& nodes, std::uint32_t slot, Marks& changed, Marks& stale) {
  const std::uint16_t flags = nodes.cores[slot].flags;
  if ((flags & flag::has_parent) == 0) {
    changed.mark(slot);
  }
  if ((flags & flag::linked) != 0) {
    stale.mark(slot);
  }
}

/// Records a change to a slot's `hidden` flag, its scale or its parent.
void update_inherited_flags(SceneState& scene, std::uint32_t slot);

}  // namespace myriad::detail
