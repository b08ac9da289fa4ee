#include "scene/slots.hpp"

#include "base/fail.hpp"
#include "base/huge_pages.hpp"
#include "scene/hierarchy.hpp"
#include "scene/motions.hpp"
#include "scene/prefetch.hpp"
#include "scene/provenance.hpp"
#include "scene/rig_events.hpp"
#include "scene/worlds.hpp"

namespace myriad::detail {
namespace {

/// Free slots lie scattered. Fetching those that will be taken soon lets their cache misses overlap.
void prefetch_free_slot(const NodeTable& nodes) {
  constexpr std::size_t ahead = 8;
  if (nodes.free_slots.size() >= ahead) {
    prefetch_slot(nodes, nodes.free_slots[nodes.free_slots.size() - ahead]);
  }
}

/// The slot has the default in every lazy column. Its state is marked when it is given its part.
std::uint32_t take_slot(SceneState& scene, const DVec3& position, std::uint16_t flags) {
  NodeTable& nodes = scene.nodes;
  nodes.last_generation = std::max(nodes.last_generation + 1, 1U);
  std::uint32_t slot = nodes.size();
  if (nodes.free_slots.empty()) {
    if (slot == nodes.cores.capacity()) [[unlikely]] {
      // Both grow before either is written, so running out of memory leaves them equally long.
      const std::size_t capacity = std::max(2 * slot, 64U);
      reserve_in_huge_pages(nodes.appearances, capacity);
      reserve_in_huge_pages(nodes.cores, capacity);
    }
    nodes.cores.emplace_back();
    nodes.appearances.push_back(none);
  } else {
    slot = nodes.free_slots.back();
    nodes.free_slots.pop_back();
    prefetch_free_slot(nodes);
  }
  SlotCore& core = nodes.cores[slot];
  core.position = position;
  core.generation = nodes.last_generation;
  core.flags = flags;
  scene.pending.positions.mark(slot);
  scene.pending.bases.mark(slot);
  return slot;
}

std::uint32_t add_part_slot(SceneState& scene, std::uint32_t node, std::uint32_t before) {
  const std::uint32_t slot = take_slot(scene, DVec3{0}, flag::alive | flag::extra_part);
  link(scene.nodes, slot, node, before);
  inherit(scene.nodes, slot);
  move_to_world(scene, slot, scene.nodes.worlds[node]);
  return slot;
}

/// The first child that is no extra part, or `none`. It is sought from both ends.
std::uint32_t first_child_node(const NodeTable& nodes, std::uint32_t node) {
  std::uint32_t front = nodes.links[node].first_child;
  for (std::uint32_t back = nodes.links[front].previous; front != none && !nodes.is_node(front);
       back = nodes.links[back].previous) {
    if (!nodes.is_node(back)) {
      return nodes.links[back].next;
    }
    front = nodes.links[front].next;
  }
  return front;
}

/// Of a slot with no children left.
void free_slot(SceneState& scene, std::uint32_t slot) {
  NodeTable& nodes = scene.nodes;
  drop_part(scene, slot);
  if (nodes.has(slot, flag::has_parent)) {
    unlink(nodes, slot);
    scene.known_worlds.forget();
  }
  if (nodes.has(slot, flag::attached)) {
    scene.pending.lights |= scene.lights.erase(slot) != 0;
    scene.lenses.erase(slot);
    scene.occluders.erase(slot);
    scene.motions->by_slot.erase(slot);
    scene.run_plugins(&Plugin::removed, slot);
  }
  if (nodes.has(slot, flag::from_file)) {
    scene.provenance->node_removed(slot);
  }
  if (nodes.deformers[slot] != none) {
    remove_deformer(scene, slot);
  }
  if (nodes.players[slot] != none) {
    remove_player(scene, slot);
  }
  if (nodes.customisations[slot] != none) {
    customise(scene, slot, {});
  }
  if (nodes.sprites[slot] != none) {
    scene.sprite_tally.count(scene.sprites[nodes.sprites[slot]], -1);
    scene.sprites.remove(nodes.sprites[slot]);
    nodes.sprites.reset(slot);
  }
  if (nodes.worlds[slot] != no_world) {
    move_to_world(scene, slot, no_world);
  }
  nodes.customs.reset(slot);
  nodes.rotations.reset(slot);
  nodes.scales.reset(slot);
  nodes.shears.reset(slot);
  nodes.exact_scales.reset(slot);
  nodes.layers.reset(slot);
  nodes.labels.reset(slot);
  nodes.colors.reset(slot);
  nodes.displacements.reset(slot);
  nodes.draw_distances.reset(slot);
  nodes.names.reset(slot);
  nodes.properties.reset(slot);
  nodes.node_count -= nodes.has(slot, flag::extra_part) ? 0 : 1;
  nodes.cores[slot].flags = 0;
  nodes.cores[slot].generation = 0;
  nodes.free_slots.push_back(slot);
  scene.stale.unmark(slot);
  scene.known_worlds.stale.unmark(slot);
}

}  // namespace

void fail_out_of_slots(std::uint64_t used, std::uint64_t wanted) {
  fail(ErrorCode::limit, "a scene holds at most {} nodes and extra parts; this one has {}, and {} more were asked for",
       max_slots, used, wanted);
}

std::uint32_t add_node(SceneState& scene, const NodeRecipe& recipe, const LocalPose& pose) {
  NodeTable& nodes = scene.nodes;
  const std::uint32_t slot = take_slot(scene, pose.position,
                                       flag::alive | (recipe.hidden ? flag::hidden | flag::hidden_in_world : 0) |
                                           (mirrors(pose.scale) ? flag::mirrored : 0));
  ++nodes.node_count;
  nodes.rotations.set(slot, pose.rotation);
  nodes.scales.set(slot, pose.scale);
  nodes.shears.set(slot, pose.shear);
  nodes.colors.set(slot, recipe.color);
  nodes.layers.set(slot, recipe.layers);
  nodes.labels.set(slot, recipe.label);
  if (!recipe.name.empty()) {
    nodes.names.edit(slot) = recipe.name;
  }
  if (recipe.parent != none) {
    link(nodes, slot, recipe.parent);
    inherit(nodes, slot);
  }
  if (nodes.worlds.size() > 0 || recipe.world != no_world) [[unlikely]] {
    move_to_world(scene, slot, recipe.world != no_world ? recipe.world : nodes.worlds[recipe.parent]);
  }
  assign_part(scene, slot, recipe.part);
  return slot;
}

void remove_node(SceneState& scene, std::uint32_t node) {
  const NodeTable& nodes = scene.nodes;
  // Leaves go first, so the links stay whole all the way.
  for (std::uint32_t slot = node; nodes.has(node, flag::has_children);) {
    if (nodes.has(slot, flag::has_children)) {
      slot = nodes.links[slot].first_child;
    } else {
      free_slot(scene, std::exchange(slot, nodes.links[slot].parent));
    }
  }
  free_slot(scene, node);
}

std::uint32_t append_part(SceneState& scene, std::uint32_t node, const PartRefs& part) {
  const bool is_first = scene.nodes.appearances[node] == none;
  const std::uint32_t slot = is_first ? node : add_part_slot(scene, node, first_child_node(scene.nodes, node));
  assign_part(scene, slot, part);
  return slot;
}

void set_parts(SceneState& scene, std::uint32_t node, std::span<const PartRefs> parts) {
  NodeTable& nodes = scene.nodes;
  assign_part(scene, node, parts.empty() ? PartRefs{} : parts.front());
  std::uint32_t next = nodes.links[node].first_child;
  const auto next_is_part = [&] { return next != none && nodes.has(next, flag::extra_part); };
  for (std::size_t index = 1; index < parts.size(); ++index) {
    if (!next_is_part()) {
      next = add_part_slot(scene, node, next);
    }
    assign_part(scene, std::exchange(next, nodes.links[next].next), parts[index]);
  }
  while (next_is_part()) {
    free_slot(scene, std::exchange(next, nodes.links[next].next));
  }
}

void set_scale(SceneState& scene, std::uint32_t node, Vec3 scale, Vec3 shear) {
  scene.nodes.scales.set(node, scale);
  scene.nodes.shears.set(node, shear);
  mark_pose(scene.nodes, node, scene.pending.bases, scene.stale);
  update_inherited_flags(scene, node);
}

void set_exact_scale(SceneState& scene, std::uint32_t node, double scale) {
  if (const double needed = static_cast<float>(scale) != scale ? scale : 0; needed != scene.nodes.exact_scales[node]) {
    scene.nodes.exact_scales.set(node, needed);
    update_inherited_flags(scene, node);
  }
}

void set_pose(SceneState& scene, std::uint32_t node, const LocalPose& pose) {
  scene.nodes.cores[node].position = pose.position;
  mark_pose(scene.nodes, node, scene.pending.positions, scene.stale);
  scene.nodes.rotations.set(node, pose.rotation);
  set_scale(scene, node, pose.scale, pose.shear);
}

}  // namespace myriad::detail
