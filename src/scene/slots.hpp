#pragma once

#include "scene/parts.hpp"
#include "scene/pose.hpp"

// Making, changing and removing nodes. The arguments have been checked, so nothing fails halfway.
namespace myriad::detail {

/// A NodeDesc without its pose and its scene.
struct NodeRecipe {
  std::string_view name{};
  PartRefs part{};
  std::uint32_t parent = none;
  Color color{};
  bool hidden = false;
  std::uint32_t layers = default_layer;
  std::uint32_t label = 0;
  std::uint32_t world = no_world;  ///< With none, its parent's.
};

[[noreturn]] void fail_out_of_slots(std::uint64_t used, std::uint64_t wanted);

/// Raises an error unless so many more slots fit.
inline void require_slots(const NodeTable& nodes, std::uint64_t count) {
  if (const std::uint64_t used = nodes.size() - nodes.free_slots.size(); used + count > max_slots) [[unlikely]] {
    fail_out_of_slots(used, count);
  }
}

std::uint32_t add_node(SceneState& scene, const NodeRecipe& recipe, const LocalPose& pose);
/// Also removes all below it.
void remove_node(SceneState& scene, std::uint32_t node);
/// Returns the part's slot. Costs the lesser of the numbers of the node's parts and its children.
std::uint32_t append_part(SceneState& scene, std::uint32_t node, const PartRefs& part);
void set_parts(SceneState& scene, std::uint32_t node, std::span<const PartRefs> parts);

void set_scale(SceneState& scene, std::uint32_t node, Vec3 scale, Vec3 shear);
/// As in NodeTree. One that a float holds takes no memory.
void set_exact_scale(SceneState& scene, std::uint32_t node, double scale);
void set_pose(SceneState& scene, std::uint32_t node, const LocalPose& pose);

/// Sets or erases the node's entry in the lights, the lenses or the occluders.
template <class Value>
void attach(NodeTable& nodes, std::map<std::uint32_t, Value>& entries, std::uint32_t node,
            const std::optional<Value>& value) {
  if (value) {
    entries.insert_or_assign(node, *value);
    nodes.set(node, flag::attached, true);
  } else {
    entries.erase(node);
  }
}

}  // namespace myriad::detail
