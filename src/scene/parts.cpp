#include "scene/parts.hpp"

#include "scene/rig_events.hpp"

namespace myriad::detail {
namespace {

template <class Count>
void for_each_usage(SceneState& scene, const AppearanceKey& key, const Count& count) {
  const auto count_in = [&](auto& pool, Ref ref) {
    if (auto* asset = pool.find(ref)) {
      count(asset->usage);
    }
  };
  count_in(scene.meshes, key.mesh);
  count_in(scene.level_groups, key.levels);
  count_in(scene.materials, key.material);
}

/// True if the capacity had to double.
template <class Counted>
bool add_user(Counted& counted) {
  if (++counted.users <= counted.capacity) {
    return false;
  }
  counted.capacity = std::bit_ceil(counted.users);
  return true;
}

std::uint32_t acquire(SceneState& scene, const AppearanceKey& key) {
  std::uint32_t index = scene.appearance_index.find(key, scene.appearances);
  if (index == none) {
    index = scene.appearances.add({.key = key}).index;
    scene.appearance_index.insert(key, index);
  }
  if (add_user(scene.appearances[index])) {
    scene.pending.appearances.mark(index);
  }
  for_each_usage(scene, key, [](Usage& usage) { add_user(usage); });
  return index;
}

void release(SceneState& scene, std::uint32_t index) {
  Appearance& appearance = scene.appearances[index];
  for_each_usage(scene, appearance.key, [](Usage& usage) { --usage.users; });
  if (--appearance.users == 0) {
    scene.appearance_index.erase(appearance.key, index);
    scene.appearances.remove(index);
    scene.pending.appearances.mark(index);
  }
}

void tell_deformer(SceneState& scene, std::uint32_t slot) {
  if (scene.nodes.deformers.size() != 0 && scene.nodes.deformers[scene.nodes.owner(slot)] != none) [[unlikely]] {
    deformed_part_changed(scene, slot);
  }
}

}  // namespace

PartRefs part_at(const SceneState& scene, std::uint32_t slot) {
  const Appearance* appearance = scene.appearances.find(scene.nodes.appearances[slot]);
  return appearance != nullptr ? PartRefs{appearance->key.mesh, appearance->key.levels, appearance->key.material}
                               : PartRefs{};
}

void drop_part(SceneState& scene, std::uint32_t slot) {
  scene.pending.states.mark(slot);
  if (const std::uint32_t before = std::exchange(scene.nodes.appearances[slot], none); before != none) {
    release(scene, before);
    tell_deformer(scene, slot);
  }
}

void assign_part(SceneState& scene, std::uint32_t slot, const PartRefs& part) {
  if (!part) {
    drop_part(scene, slot);
    return;
  }
  NodeTable& nodes = scene.nodes;
  scene.pending.states.mark(slot);
  const std::uint32_t owner = nodes.owner(slot);
  const AppearanceKey key{part.mesh,
                          part.levels,
                          part.material,
                          nodes.customisations[owner],
                          nodes.has(slot, flag::mirrored),
                          nodes.colors[owner].a < 1,
                          nodes.has(owner, flag::billboard),
                          nodes.sprites[owner] != none,
                          nodes.pose_bounds[slot],
                          nodes.draw_distances[owner]};
  const std::uint32_t before = nodes.appearances[slot];
  if (before != none && scene.appearances[before].key == key) {
    return;
  }
  nodes.appearances[slot] = acquire(scene, key);
  if (before == none || scene.appearances[before].key.mesh != key.mesh ||
      scene.appearances[before].key.levels != key.levels) {
    tell_deformer(scene, slot);
  }
  if (before != none) {
    release(scene, before);
  }
}

void restate_slot(SceneState& scene, std::uint32_t slot) { assign_part(scene, slot, part_at(scene, slot)); }

void restate_node(SceneState& scene, std::uint32_t node) {
  for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) { restate_slot(scene, slot); });
}

Customisation customisation_of(const SceneState& scene, std::uint32_t node) {
  const Customisation* custom = scene.customisations.find(scene.nodes.customisations[node]);
  return custom != nullptr ? *custom : Customisation{};
}

void customise(SceneState& scene, std::uint32_t node, const Customisation& wanted) {
  const std::uint32_t before = scene.nodes.customisations[node];
  const bool needed = wanted.bounds || wanted.material != MaterialOverride{};
  if (needed && before != none) {
    scene.customisations[before] = wanted;
  } else if (needed) {
    scene.nodes.customisations.set(node, scene.customisations.add(wanted).index);
  } else if (before != none) {
    scene.customisations.remove(before);
    scene.nodes.customisations.reset(node);
  } else {
    return;
  }
  for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) {
    restate_slot(scene, slot);
    if (needed && scene.nodes.appearances[slot] != none) {
      scene.pending.appearances.mark(scene.nodes.appearances[slot]);
    }
  });
}

}  // namespace myriad::detail
