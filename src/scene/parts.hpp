#pragma once

#include "base/fail.hpp"
#include "scene/handles.hpp"

// What slots draw: their appearances, and the counts of who uses what.
namespace myriad::detail {

/// A Part without its scene.
struct PartRefs {
  Ref mesh{};
  Ref levels{};
  Ref material{};
  explicit operator bool() const { return mesh || levels; }
};

/// Raises an error for stale handles, and unless the part is all empty or has just one of a mesh and levels.
[[nodiscard]] inline PartRefs checked_part(const SceneState& scene, const Mesh& mesh, const Material& material,
                                           const LevelGroup& levels) {
  if (mesh && levels) [[unlikely]] {
    fail(ErrorCode::invalid_argument, "a part has a mesh or levels, not both");
  }
  if (material && !mesh && !levels) [[unlikely]] {
    fail(ErrorCode::invalid_argument, "a material was given, but no mesh or levels to draw with it");
  }
  return {optional_ref_in(scene, mesh), optional_ref_in(scene, levels), optional_ref_in(scene, material)};
}

/// Empty if the slot has none.
[[nodiscard]] PartRefs part_at(const SceneState& scene, std::uint32_t slot);
/// Marks the slot's state.
void drop_part(SceneState& scene, std::uint32_t slot);
/// An empty part takes the slot's away. Marks the slot's state.
void assign_part(SceneState& scene, std::uint32_t slot, const PartRefs& part);

/// Marks a slot's state, and moves it to the appearance that its flags, opacity and customisation now call for.
void restate_slot(SceneState& scene, std::uint32_t slot);
/// The same for a node and its extra parts.
void restate_node(SceneState& scene, std::uint32_t node);

[[nodiscard]] Customisation customisation_of(const SceneState& scene, std::uint32_t node);
void customise(SceneState& scene, std::uint32_t node, const Customisation& wanted);

/// Visits the node's own slot, whether or not that has a part, and then its extra parts.
template <class Visit>
void for_each_part_slot(const NodeTable& nodes, std::uint32_t node, const Visit& visit) {
  visit(node);
  std::uint32_t slot = nodes.has(node, flag::has_children) ? nodes.links[node].first_child : none;
  for (; slot != none && nodes.has(slot, flag::extra_part); slot = nodes.links[slot].next) {
    visit(slot);
  }
}

}  // namespace myriad::detail
