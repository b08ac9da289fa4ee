#include "scene/worlds.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/hierarchy.hpp"
#include "scene/part_bounds.hpp"
#include "scene/rig_events.hpp"
#include "scene/slots.hpp"
#include "scene/trees.hpp"

namespace myriad {

using namespace detail;

namespace {

void check_world(SceneState& scene, const WorldDesc& desc) {
  check_color("the world's ambient", desc.ambient.value_or(Color{}));
  check_color("the world's background", desc.background.value_or(Color{}));
  check_range("the world's background's alpha", desc.background.value_or(Color{}).a, 0, 1);
  if (desc.environment) {
    check_environment(*desc.environment);
    scene.use(environment_plugin);
  }
}

void require_worlds(const SceneState& scene, std::size_t count) {
  if (count > max_worlds - scene.worlds.count()) {
    fail(ErrorCode::limit, "a scene holds at most {} worlds; this one has {}, and {} more were asked for", max_worlds,
         scene.worlds.count(), count);
  }
}

Ref add_checked(SceneState& scene, WorldDesc desc) {
  const Ref ref = scene.worlds.add({std::move(desc)});
  scene.pending.worlds.mark(ref.index);
  return ref;
}

std::vector<std::uint32_t> topmost_nodes(const SceneState& scene, std::uint32_t index) {
  const NodeTable& nodes = scene.nodes;
  std::vector<std::uint32_t> tops;
  std::ranges::copy_if(scene.worlds[index].slots, std::back_inserter(tops),
                       [&](std::uint32_t slot) { return nodes.worlds[nodes.links[slot].parent] == no_world; });
  // Generations wrap, and ages do not.
  std::ranges::sort(tops, std::ranges::greater{},
                    [&](std::uint32_t slot) { return nodes.last_generation - nodes.cores[slot].generation; });
  return tops;
}

std::vector<std::uint32_t> nodes_in_order(const SceneState& scene, std::uint32_t index) {
  std::vector<std::uint32_t> ordered;
  for (const std::uint32_t top : topmost_nodes(scene, index)) {
    for_each_in_subtree(scene.nodes, top, [&](std::uint32_t slot) {
      if (scene.nodes.is_node(slot)) {
        ordered.push_back(slot);
      }
    });
  }
  return ordered;
}

}  // namespace

std::uint32_t detail::checked_world(const SceneState& scene, const World& world, std::uint32_t parent) {
  const std::uint32_t number = world_number(scene, world);
  if (const std::uint32_t above = scene.nodes.worlds[parent]; above != no_world && above != number) {
    fail(ErrorCode::invalid_argument, "a node below \"{}\" (id {}) must be in its world, \"{}\"",
         scene.nodes.names[parent], parent + 1, scene.worlds[above - 1].desc.name);
  }
  return number;
}

void detail::move_to_world(SceneState& scene, std::uint32_t slot, std::uint32_t world) {
  NodeTable& nodes = scene.nodes;
  const std::uint32_t before = nodes.worlds[slot];
  if (before == world) {
    return;
  }
  if (before != no_world) {
    std::vector<std::uint32_t>& slots = scene.worlds[before - 1].slots;
    const std::uint32_t place = nodes.places_in_worlds[slot];
    slots[place] = slots.back();
    nodes.places_in_worlds.set(slots[place], place);
    slots.pop_back();
  }
  if (world != no_world) {
    std::vector<std::uint32_t>& slots = scene.worlds[world - 1].slots;
    nodes.places_in_worlds.set(slot, static_cast<std::uint32_t>(slots.size()));
    slots.push_back(slot);
  }
  nodes.worlds.set(slot, world);
  scene.pending.states.mark(slot);
}

void detail::move_subtree_to_world(SceneState& scene, std::uint32_t root, std::uint32_t world) {
  for_each_in_subtree(scene.nodes, root, [&](std::uint32_t slot) { move_to_world(scene, slot, world); });
}

World Node::world() const {
  const auto [scene, slot] = locate(*this);
  const std::uint32_t number = scene.nodes.worlds[slot];
  return number == no_world ? World{} : handle_of<World>(scene, scene.worlds.ref(number - 1));
}

void Node::set_world(World world) const {
  const auto [scene, slot] = locate(*this);
  move_subtree_to_world(scene, slot, checked_world(scene, world, scene.nodes.links[slot].parent));
}

bool World::alive() const { return is_alive(*this); }

WorldDesc World::desc() const { return asset_of(*this).desc; }

void World::set(WorldDesc desc) const {
  const auto [scene, index] = locate(*this);
  check_world(scene, desc);
  scene.worlds[index].desc = std::move(desc);
  scene.pending.worlds.mark(index);
}

std::vector<Node> World::nodes() const {
  const auto [scene, index] = locate(*this);
  std::vector<Node> all;
  for (const std::uint32_t slot : nodes_in_order(scene, index)) {
    all.push_back(node_at(scene, slot));
  }
  return all;
}

Node World::find(std::string_view name) const {
  const auto [scene, index] = locate(*this);
  for (const std::uint32_t slot : nodes_in_order(scene, index)) {
    if (scene.nodes.names[slot] == name) {
      return node_at(scene, slot);
    }
  }
  return {};
}

Bounds World::bounds() const {
  const auto [scene, index] = locate(*this);
  resolve(scene);
  settle_deformers(scene);
  PartsBounds parts{scene};
  for (const std::uint32_t slot : scene.worlds[index].slots) {
    if (!scene.nodes.has(slot, flag::hidden_in_world)) {
      parts.include(slot);
    }
  }
  return parts.bounds();
}

World Scene::add_world(WorldDesc desc) {
  SceneState& scene = Access::state(*this);
  require_worlds(scene, 1);
  check_world(scene, desc);
  return handle_of<World>(scene, add_checked(scene, std::move(desc)));
}

std::vector<World> Scene::copy_world(World world, std::size_t count) {
  SceneState& scene = Access::state(*this);
  const std::uint32_t index = ref_in(scene, world).index;
  require_worlds(scene, count);
  require_slots(scene.nodes, std::uint64_t{count} * scene.worlds[index].slots.size());
  const std::vector<std::uint32_t> originals = nodes_in_order(scene, index);
  std::vector<World> copies;
  copies.reserve(count);
  while (copies.size() < count) {
    const Ref copy = add_checked(scene, scene.worlds[index].desc);
    copy_nodes(scene, originals, copy.index + 1);
    copies.push_back(handle_of<World>(scene, copy));
  }
  return copies;
}

void Scene::remove(World world) {
  SceneState& scene = Access::state(*this);
  const std::uint32_t index = ref_in(scene, world).index;
  std::vector<Node> tops;
  for (const std::uint32_t slot : topmost_nodes(scene, index)) {
    tops.push_back(node_at(scene, slot));
  }
  remove(tops);
  scene.worlds.remove(index);
  scene.pending.worlds.mark(index);
}

}  // namespace myriad
