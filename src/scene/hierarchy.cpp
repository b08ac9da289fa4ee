#include "scene/hierarchy.hpp"

#include <atomic>

#include "base/parallel.hpp"
#include "scene/checks.hpp"
#include "scene/parts.hpp"

namespace myriad::detail {
namespace {

/// How far up it pays to look for a stale ancestor. Deeper trees are searched downward, to stay linear.
constexpr std::size_t short_walk = 32;
constexpr std::size_t level_grain = 2048;
constexpr std::size_t parents_grain = 256;
/// A carrier has a bit for every slot of the scene, so it must also hold this share of them.
constexpr std::size_t fewest_carried = 256;
constexpr std::size_t most_slots_for_a_carried = 1024;

std::uint32_t next_after_subtree(const NodeTable& nodes, std::uint32_t slot, std::uint32_t root) {
  for (; slot != root; slot = nodes.links[slot].parent) {
    if (nodes.links[slot].next != none) {
      return nodes.links[slot].next;
    }
  }
  return none;
}

/// Without exact scales every correction is 1, so such scenes pay only this test.
bool has_exact_scales(const NodeTable& nodes) { return nodes.exact_scales.size() != 0; }

[[gnu::noinline]] double stored_correction(const NodeTable& nodes, std::uint32_t slot) {
  return nodes.has(slot, flag::has_parent) ? nodes.child_world_corrections[slot] : nodes.correction(slot);
}

/// Without its correction.
WorldPose stored_pose(const NodeTable& nodes, std::uint32_t slot) {
  return {nodes.world_position(slot), nodes.world_basis(slot), nodes.has(slot, flag::mirrored),
          nodes.has(slot, flag::hidden_in_world)};
}

WorldPose stored_world(const NodeTable& nodes, std::uint32_t slot) {
  if (nodes.rides(slot)) {
    return nodes.world_of_rider(slot);
  }
  WorldPose world = stored_pose(nodes, slot);
  world.correction = has_exact_scales(nodes) ? stored_correction(nodes, slot) : 1;
  return world;
}

void store_world(NodeTable& nodes, std::uint32_t slot, const WorldPose& world) {
  nodes.child_world_positions.edit(slot) = world.position;
  nodes.child_world_bases.edit(slot) = world.basis;
  if (has_exact_scales(nodes)) [[unlikely]] {
    nodes.child_world_corrections.set(slot, world.correction);
  }
  nodes.set(slot, flag::mirrored, world.mirrored);
  nodes.set(slot, flag::hidden_in_world, world.hidden);
}

/// Takes exact scales into a child's position and correction.
[[gnu::noinline]] void correct(WorldPose& world, const WorldPose& parent, const NodeTable& nodes, std::uint32_t slot) {
  world.position = parent.position + DMat3{parent.basis} * (nodes.cores[slot].position * parent.correction);
  world.correction = parent.correction * nodes.correction(slot);
  if (const float scale = nodes.scales[slot].x; world.correction != 1 && scale != 1) {
    // Where two even scales meet, their product was rounded too.
    const double rounding = glm::length(DVec3{parent.basis[0]}) * std::abs(scale) / glm::length(DVec3{world.basis[0]});
    world.correction *= std::abs(rounding - 1) < std::numeric_limits<float>::epsilon() ? rounding : 1;
  }
}

WorldPose world_below(const WorldPose& parent, const NodeTable& nodes, std::uint32_t slot) {
  // Signs are counted, since the determinant of a long chain of small scales underflows.
  const bool inherits_mirror = parent.mirrored && !nodes.has(slot, flag::own_rotation);
  WorldPose world{parent.position + DMat3{parent.basis} * nodes.cores[slot].position,
                  nodes.basis_below(parent.basis, slot), inherits_mirror != mirrors(nodes.scales[slot]),
                  parent.hidden || nodes.has(slot, flag::hidden)};
  if (has_exact_scales(nodes)) [[unlikely]] {
    correct(world, parent, nodes, slot);
  }
  if (!is_finite(world.position) || !is_finite(world.basis[0] + world.basis[1] + world.basis[2])) [[unlikely]] {
    world.position = parent.position;  // it overflowed: draw nothing, and hand no NaN down
    world.basis = Mat3{0};
  }
  return world;
}

/// Stores a rider's world pose again. Its flags were stored all along.
void dismount(NodeTable& nodes, std::uint32_t slot) {
  if (nodes.rides(slot)) {
    WorldPose world = nodes.world_of_rider(slot);
    world.mirrored = nodes.has(slot, flag::mirrored);
    world.hidden = nodes.has(slot, flag::hidden_in_world);
    store_world(nodes, slot, world);
    nodes.riders.unmark(slot);
    nodes.remounted.mark(slot);
  }
}

/// Returns all the slots that were changed.
DirtySet dismount_changed(SceneState& scene) {
  DirtySet changed;
  changed.merge_within(scene.stale, scene.nodes.riders);
  changed.merge_within(scene.stale, scene.nodes.remounted);
  changed.for_each([&](std::uint32_t slot) { dismount(scene.nodes, slot); });
  // What they were before is no longer known.
  scene.pending.positions.merge(changed);
  scene.pending.bases.merge(changed);
  return scene.stale;
}

/// For a parent of many, whose own world values are current: adds the children that must be resolved to `level`.
/// The first time, it only becomes a carrier. From the second, its children ride, but for those in `changed`.
void carry(SceneState& scene, std::uint32_t slot, const DirtySet& changed, std::vector<std::uint32_t>& level,
           std::vector<std::uint32_t>& mounting) {
  NodeTable& nodes = scene.nodes;
  const WorldPose now = stored_world(nodes, slot);
  if (nodes.carrier_indices[slot] == none) {
    Carrier made{now};
    for (std::uint32_t child = nodes.links[slot].first_child; child != none; child = nodes.links[child].next) {
      made.children.mark(child);
    }
    nodes.carrier_indices.set(slot, nodes.carriers.add(std::move(made)).index);
  }
  Carrier& carrier = nodes.carriers[nodes.carrier_indices[slot]];
  const bool reflagged = now.mirrored != carrier.world.mirrored || now.hidden != carrier.world.hidden;
  if (reflagged) {
    carrier.children.for_each([&](std::uint32_t child) { dismount(nodes, child); });
  }
  const WorldPose before = std::exchange(carrier.world, now);
  if (before != now) {
    scene.pending.carriers.mark(nodes.carrier_indices[slot]);
    scene.pending.positions.merge_within(carrier.children, nodes.riders);
  }
  if (before.basis != now.basis) {
    scene.pending.bases.merge_within(carrier.children, nodes.riders);
  }
  DirtySet others;
  others.merge_except(carrier.children, nodes.riders);
  const bool mounts = before != now && !reflagged;
  others.for_each([&](std::uint32_t child) {
    level.push_back(child);
    if (mounts && !nodes.has(child, flag::has_children | flag::own_rotation) && !changed.contains(child)) {
      mounting.push_back(child);
    }
  });
}

/// Fills `tops` with the stale slots that have no stale ancestor. False if one is too deep to tell.
bool find_tops_upward(const SceneState& scene, std::vector<std::uint32_t>& tops) {
  scene.stale.for_each([&](std::uint32_t slot) { tops.push_back(slot); });
  std::atomic<bool> decided = true;
  parallel_for(*scene.options.jobs, tops.size(), 2 * level_grain, [&](std::size_t begin, std::size_t end) {
    for (std::uint32_t& slot : std::span{tops}.subspan(begin, end - begin)) {
      std::uint32_t ancestor = scene.nodes.links[slot].parent;
      for (std::size_t steps = 0; decided && ancestor != none && !scene.stale.contains(ancestor); ++steps) {
        ancestor = scene.nodes.links[ancestor].parent;
        if (steps == short_walk) {
          decided = false;
        }
      }
      slot = ancestor == none ? slot : none;
    }
  });
  std::erase(tops, none);
  return decided;
}

/// Each stale slot unmarks those below it, and passes over the subtrees that an earlier one has walked.
void find_tops_downward(SceneState& scene, std::vector<std::uint32_t>& tops) {
  scene.stale.for_each([&](std::uint32_t root) {
    std::uint32_t slot = scene.stale.contains(root) ? next_in_subtree(scene.nodes, root, root) : none;
    while (slot != none) {
      const bool walked = slot < root && scene.stale.contains(slot);
      scene.stale.unmark(slot);
      slot = walked ? next_after_subtree(scene.nodes, slot, root) : next_in_subtree(scene.nodes, slot, root);
    }
  });
  tops.clear();
  scene.stale.for_each([&](std::uint32_t slot) { tops.push_back(slot); });
}

/// What one thread finds in its run of a level.
struct RunResult {
  std::vector<std::uint32_t> children;
  std::vector<std::uint32_t> reflagged;
  std::vector<std::uint32_t> carriers;  ///< Or parents that are to become ones. Their children are not listed.
};

void list_children(const NodeTable& nodes, std::uint32_t slot, RunResult& result) {
  const std::size_t first = result.children.size();
  const std::size_t most = std::max(fewest_carried, nodes.size() / most_slots_for_a_carried);
  for (std::uint32_t child = nodes.links[slot].first_child; child != none; child = nodes.links[child].next) {
    if (nodes.carrier_indices[slot] != none || result.children.size() - first == most) {
      result.children.resize(first);
      result.carriers.push_back(slot);
      return;
    }
    result.children.push_back(child);
  }
}

void resolve_run(SceneState& scene, std::span<const std::uint32_t> slots, RunResult& result) {
  NodeTable& nodes = scene.nodes;
  SharedMarks moved{scene.pending.positions};
  SharedMarks turned{scene.pending.bases};
  std::uint32_t parent = none;
  WorldPose parent_world;
  for (const std::uint32_t slot : slots) {
    const Links& links = nodes.links[slot];
    if (links.first_child != none) {
      list_children(nodes, slot, result);
    }
    if (links.parent == none) {
      continue;
    }
    if (links.parent != parent) {
      parent = links.parent;
      parent_world = stored_world(nodes, parent);
    }
    const WorldPose before = stored_pose(nodes, slot);
    const WorldPose world = world_below(parent_world, nodes, slot);
    store_world(nodes, slot, world);
    if (world.position != before.position) {
      moved.mark(slot);
    }
    if (world.basis != before.basis) {
      turned.mark(slot);
    }
    if (world.mirrored != before.mirrored || world.hidden != before.hidden) {
      result.reflagged.push_back(slot);
    }
  }
}

/// Works out only the links above the slot that are not known, so that moving and reading each link of a chain in turn
/// takes linear time.
WorldPose world_far_down(SceneState& scene, std::uint32_t slot) {
  const NodeTable& nodes = scene.nodes;
  auto& [entries, stale] = scene.known_worlds;
  std::vector<std::uint32_t> open;
  scene.stale.for_each([&](std::uint32_t changed) {
    stale.mark(changed);
    open.push_back(changed);
  });
  scene.stale.clear();
  while (!open.empty()) {
    const auto dropped = entries.extract(open.back());
    open.pop_back();
    if (dropped) {
      open.insert(open.end(), dropped.mapped().children.begin(), dropped.mapped().children.end());
    }
  }
  for (; !entries.contains(slot) && nodes.has(slot, flag::has_parent); slot = nodes.links[slot].parent) {
    open.push_back(slot);
  }
  KnownWorlds::Entry* above = &entries.try_emplace(slot, KnownWorlds::Entry{stored_world(nodes, slot)}).first->second;
  for (; !open.empty(); open.pop_back()) {
    above->children.push_back(open.back());
    above = &(entries[open.back()] = {world_below(above->world, nodes, open.back())});
  }
  return above->world;
}

}  // namespace

WorldPose NodeTable::world_of_rider(std::uint32_t slot) const {
  return world_below(carriers[carrier_indices[links[slot].parent]].world, *this, slot);
}

Mat3 NodeTable::local_basis(std::uint32_t slot) const {
  const bool plain = slot >= rotations.size() && slot >= scales.size() && slot >= shears.size();
  return plain ? Mat3{1} : basis_of(rotations[slot], scales[slot], shears[slot]);
}

Mat3 NodeTable::basis_below(const Mat3& parent, std::uint32_t slot) const {
  return has(slot, flag::own_rotation) ? local_basis(slot) * stretch_of(parent) : parent * local_basis(slot);
}

Bounds NodeTable::in_world(std::uint32_t slot, const Bounds& local) const {
  return local.transformed(matrix_of(world_basis(slot), world_position(slot)));
}

void link(NodeTable& nodes, std::uint32_t slot, std::uint32_t parent, std::uint32_t before) {
  store_world(nodes, slot, stored_world(nodes, slot));
  dismount(nodes, parent);
  if (Carrier* carrier = nodes.carriers.find(nodes.carrier_indices[parent])) {
    carrier->children.mark(slot);
  }
  nodes.links.reserve(std::max(slot, parent) + 1);
  Links& links = nodes.links.edit(slot);
  std::uint32_t& first = nodes.links.edit(parent).first_child;
  links.parent = parent;
  links.next = before;
  links.previous =
      first == none ? slot : std::exchange(nodes.links.edit(before == none ? first : before).previous, slot);
  (before == first ? first : nodes.links.edit(links.previous).next) = slot;
  nodes.set(slot, flag::has_parent, true);
  nodes.set(parent, flag::has_children, true);
}

void unlink(NodeTable& nodes, std::uint32_t slot) {
  dismount(nodes, slot);
  Links& links = nodes.links.edit(slot);
  std::uint32_t& first = nodes.links.edit(links.parent).first_child;
  nodes.links.edit(links.next == none ? first : links.next).previous = links.previous;
  (slot == first ? first : nodes.links.edit(links.previous).next) = links.next;
  nodes.set(slot, flag::has_parent, false);
  nodes.set(links.parent, flag::has_children, first != none);
  if (const std::uint32_t carrier = nodes.carrier_indices[links.parent]; carrier != none) {
    nodes.carriers[carrier].children.unmark(slot);
    if (first == none) {
      nodes.carriers.remove(carrier);
      nodes.carrier_indices.reset(links.parent);
    }
  }
  links = {.first_child = links.first_child};
}

std::uint32_t next_in_subtree(const NodeTable& nodes, std::uint32_t slot, std::uint32_t root) {
  return nodes.has(slot, flag::has_children) ? nodes.links[slot].first_child : next_after_subtree(nodes, slot, root);
}

bool is_in_subtree(const NodeTable& nodes, std::uint32_t slot, std::uint32_t root) {
  // The way up to `root` cannot have more steps than its subtree has slots.
  for (std::uint32_t counted = root; slot != none && counted != none; counted = next_in_subtree(nodes, counted, root)) {
    if (slot == root) {
      return true;
    }
    slot = nodes.links[slot].parent;
  }
  return false;
}

void inherit(NodeTable& nodes, std::uint32_t slot) {
  // If the parent's values are out of date, it or an ancestor is stale, and `resolve` will correct this slot too.
  store_world(nodes, slot, world_below(stored_world(nodes, nodes.links[slot].parent), nodes, slot));
}

void resolve(SceneState& scene) {
  scene.stale.merge(scene.known_worlds.stale);
  if (!scene.stale.any()) {
    return;
  }
  scene.known_worlds.stale.clear();
  scene.known_worlds.forget();
  const DirtySet changed = scene.nodes.carriers.count() > 0 ? dismount_changed(scene) : DirtySet{};
  std::vector<std::uint32_t> mounting;
  std::vector<std::uint32_t> level;
  if (!find_tops_upward(scene, level)) {
    find_tops_downward(scene, level);
  }
  scene.stale.clear();
  scene.pending.positions.reserve(scene.nodes.size());
  scene.pending.bases.reserve(scene.nodes.size());
  if (has_exact_scales(scene.nodes)) {
    scene.nodes.child_world_corrections.reserve(scene.nodes.size());  // threads must not grow it
  }

  std::vector<RunResult> results;
  std::size_t grain = 0;
  const std::function<void(std::size_t, std::size_t)> work = [&](std::size_t begin, std::size_t end) {
    RunResult& result = results[begin / grain];
    resolve_run(scene, std::span{level}.subspan(begin, end - begin), result);
    // A thread goes on down while its levels stay narrow, since their parents are in its cache.
    for (std::vector<std::uint32_t> below; !result.children.empty() && result.children.size() <= level_grain;) {
      below.clear();
      std::swap(below, result.children);
      resolve_run(scene, below, result);
    }
  };
  while (!level.empty()) {
    grain = scene.nodes.has(level.front(), flag::has_children) ? parents_grain : level_grain;
    results.resize((level.size() + grain - 1) / grain);
    parallel_for(*scene.options.jobs, level.size(), grain, work);
    level.clear();
    for (RunResult& result : results) {
      level.insert(level.end(), result.children.begin(), result.children.end());
      for (const std::uint32_t slot : result.reflagged) {
        restate_slot(scene, slot);
      }
      for (const std::uint32_t slot : result.carriers) {
        carry(scene, slot, changed, level, mounting);
      }
      result.children.clear();
      result.reflagged.clear();
      result.carriers.clear();
    }
  }
  for (const std::uint32_t slot : mounting) {
    scene.nodes.riders.mark(slot);
    scene.nodes.remounted.mark(slot);
  }
}

WorldPose world_of(SceneState& scene, std::uint32_t slot) {
  const NodeTable& nodes = scene.nodes;
  if (slot == none) {
    return {};
  }
  std::array<std::uint32_t, short_walk> path;  // from the slot up, without the root
  std::size_t length = 0;
  std::size_t outdated = 0;
  const DirtySet& earlier = scene.known_worlds.stale;
  const auto is_stale = [&](std::uint32_t step) { return scene.stale.contains(step) || earlier.contains(step); };
  for (std::uint32_t step = slot; (scene.stale.any() || earlier.any()) && nodes.has(step, flag::has_parent);) {
    if (length == path.size()) {
      return world_far_down(scene, slot);
    }
    const std::uint32_t parent = nodes.links[step].parent;
    path[length++] = step;
    outdated = is_stale(step) || is_stale(parent) ? length : outdated;
    step = parent;
  }
  WorldPose world = stored_world(nodes, outdated == 0 ? slot : nodes.links[path[outdated - 1]].parent);
  while (outdated > 0) {
    world = world_below(world, nodes, path[--outdated]);
  }
  return world;
}

void update_inherited_flags(SceneState& scene, std::uint32_t slot) {
  NodeTable& nodes = scene.nodes;
  if (nodes.has(slot, flag::linked)) {
    scene.stale.mark(slot);
  }
  if (!nodes.has(slot, flag::has_parent)) {
    const std::uint16_t before = nodes.cores[slot].flags;
    nodes.set(slot, flag::mirrored, mirrors(nodes.scales[slot]));
    nodes.set(slot, flag::hidden_in_world, nodes.has(slot, flag::hidden));
    if (nodes.cores[slot].flags != before) {
      restate_slot(scene, slot);
    }
  }
}

}  // namespace myriad::detail
