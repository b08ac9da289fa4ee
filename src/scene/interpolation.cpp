#include "scene/interpolation.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/parallel.hpp"
#include "scene/handles.hpp"
#include "scene/hierarchy.hpp"

namespace myriad {

using namespace detail;

namespace {

/// The rotation whose first axis is the basis's, and whose second lies in the plane of its first two.
std::optional<Quat> rotation_of(const Mat3& basis) {
  const Vec3 x = basis[0] / glm::length(basis[0]);
  const Vec3 across = glm::cross(x, basis[1]);
  if (!(glm::length(across) > 1e-6F * glm::length(basis[1]))) {
    return std::nullopt;
  }
  const Vec3 z = glm::normalize(across);
  return glm::quat_cast(Mat3{x, glm::cross(z, x), z});
}

/// Calls `visit` with each chunk that the set touches, on all cores if there are many.
template <class Visit>
void for_each_chunk(JobRunner& jobs, const DirtySet& set, const Visit& visit) {
  std::vector<std::uint32_t> chunks;
  for (std::uint32_t chunk = 0; set.any() && chunk < set.chunk_count(); ++chunk) {
    if (set.touches(chunk)) {
      chunks.push_back(chunk);
    }
  }
  parallel_for(jobs, chunks.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::ranges::for_each(std::span{chunks}.subspan(begin, end - begin), visit);
  });
}

/// Of the 64 slots of a word, those among `bits` that `accepts`.
template <class Accepts>
std::uint64_t filtered(std::uint32_t word, std::uint64_t bits, const Accepts& accepts) {
  std::uint64_t kept = 0;
  for (; bits != 0; bits &= bits - 1) {
    const auto bit = static_cast<std::uint32_t>(std::countr_zero(bits));
    kept |= std::uint64_t{accepts((word * 64) + bit)} << bit;
  }
  return kept;
}

/// The positions of all slots, or their bases.
struct Channel {
  const DirtySet& changed;
  DirtySet& blending;
  DirtySet& rewritten;
};

/// Decides, 64 slots at a time, which changed ones blend and which jump. `must_jump(chunk, word in it, bits)` picks
/// more that must jump, and `snap(slot)` sets the earlier value to the current one. Children that jump are marked in
/// `jumped_children`.
template <class MustJump, class Snap>
void classify_changes(const EarlierPoses& past, const NodeTable& nodes, const Channel& channel,
                      DirtySet& jumped_children, const MustJump& must_jump, const Snap& snap) {
  constexpr std::uint32_t chunk_words = chunk_slots / 64;
  const std::uint32_t born_in_step = nodes.last_generation - past.generation_before_step;
  const auto is_new = [&](std::uint32_t slot) {
    return nodes.cores[slot].generation - past.generation_before_step - 1 < born_in_step;
  };
  for (DirtySet* set : {&channel.blending, &channel.rewritten, &jumped_children}) {
    set->reserve(nodes.size());
  }
  for_each_chunk(*past.jobs, channel.changed, [&](std::uint32_t chunk) {
    for (std::uint32_t index = 0; index < chunk_words; ++index) {
      const std::uint32_t word = (chunk * chunk_words) + index;
      const std::uint64_t changed = channel.changed.words(chunk)[index];
      std::uint64_t blends = past.in_step ? changed & ~past.teleported.words(chunk)[index] : 0;
      blends &= ~filtered(word, born_in_step > 0 ? blends : 0, is_new);
      blends &= ~must_jump(chunk, index, blends);
      const std::uint64_t jumps = changed & ~blends;
      const std::uint64_t children = filtered(word, jumps, [&](std::uint32_t slot) {
        channel.blending.unmark(slot);
        snap(slot);
        return nodes.has(slot, flag::has_parent);
      });
      for (const auto& [set, bits] : {std::pair{&channel.blending, blends}, std::pair{&channel.rewritten, jumps},
                                      std::pair{&jumped_children, children}}) {
        if (bits != 0) {
          set->mark_shared(word, bits);
        }
      }
    }
  });
}

/// Calls `visit(slot, parent)` for each of `jumped_children`, parents first, and empties the set.
template <class Visit>
void for_each_parents_first(const NodeTable& nodes, DirtySet& jumped_children, const Visit& visit) {
  std::vector<std::uint32_t> path;
  jumped_children.for_each([&](std::uint32_t first) {
    for (std::uint32_t slot = first; jumped_children.contains(slot); slot = nodes.links[slot].parent) {
      jumped_children.unmark(slot);
      path.push_back(slot);
    }
    for (; !path.empty(); path.pop_back()) {
      visit(path.back(), nodes.links[path.back()].parent);
    }
  });
  jumped_children.clear();
}

}  // namespace

Mat3 detail::blend_bases(const Mat3& from, const Mat3& to, float blend) {
  const std::optional<Quat> first = rotation_of(from);
  const std::optional<Quat> last = rotation_of(to);
  if (!first || !last) {
    return (from * (1 - blend)) + (to * blend);
  }
  const Quat turn = glm::normalize((*first * (1 - blend)) + (*last * (glm::dot(*first, *last) < 0 ? -blend : blend)));
  const auto unturned = [](Quat rotation, const Mat3& basis) {
    return glm::mat3_cast(glm::conjugate(rotation)) * basis;
  };
  return glm::mat3_cast(turn) * ((unturned(*first, from) * (1 - blend)) + (unturned(*last, to) * blend));
}

void detail::begin_step(SceneState& scene) {
  scene.publish();
  EarlierPoses& past = scene.interpolation;
  const NodeTable& nodes = scene.nodes;
  if (!std::exchange(past.enabled, true)) {
    past.jobs = scene.options.jobs.get();
    past.positions.resize(nodes.size());
    past.bases.resize(nodes.size());
    past.moving.mark_first(nodes.size());
    past.turning.mark_first(nodes.size());
  }
  for_each_chunk(*past.jobs, past.moving, [&](std::uint32_t chunk) {
    past.moving.for_each_in(chunk, [&](std::uint32_t slot) { past.positions[slot] = nodes.world_position(slot); });
  });
  for_each_chunk(*past.jobs, past.turning, [&](std::uint32_t chunk) {
    past.turning.for_each_in(chunk, [&](std::uint32_t slot) { past.bases[slot] = nodes.world_basis(slot); });
  });
  scene.pending.earlier_positions.merge(past.moving);
  scene.pending.earlier_bases.merge(past.turning);
  past.moving.clear();
  past.turning.clear();
  past.generation_before_step = nodes.last_generation;
  past.in_step = true;
  past.blend = 1;  // queries in a step see the simulation's own poses
}

void detail::end_step(SceneState& scene) {
  scene.publish();
  scene.interpolation.in_step = false;
  scene.interpolation.teleported.clear();
}

void EarlierPoses::take_in(const NodeTable& nodes, Changes& pending) {
  positions.resize(nodes.size());
  bases.resize(nodes.size());

  // Half way to its mirror image, an object would be inside out. Only one whose state changed can have been mirrored.
  const auto flipped = [&](std::uint32_t chunk, std::uint32_t index, std::uint64_t bits) {
    return filtered((chunk * (chunk_slots / 64)) + index, bits & pending.states.words(chunk)[index],
                    [&](auto slot) { return (glm::determinant(bases[slot]) < 0) != nodes.has(slot, flag::mirrored); });
  };
  classify_changes(*this, nodes, {pending.bases, turning, pending.earlier_bases}, jumped_children, flipped,
                   [&](std::uint32_t slot) { bases[slot] = nodes.world_basis(slot); });
  for_each_parents_first(nodes, jumped_children, [&](std::uint32_t slot, std::uint32_t parent) {
    if (turning.contains(parent)) {
      bases[slot] = nodes.basis_below(bases[parent], slot);
      turning.mark(slot);
    }
  });

  classify_changes(
      *this, nodes, {pending.positions, moving, pending.earlier_positions}, jumped_children,
      [](auto...) { return std::uint64_t{0}; },
      [&](std::uint32_t slot) { positions[slot] = nodes.world_position(slot); });
  for_each_parents_first(nodes, jumped_children, [&](std::uint32_t slot, std::uint32_t parent) {
    if (moving.contains(parent) || turning.contains(parent)) {
      positions[slot] = positions[parent] + (DMat3{bases[parent]} * nodes.cores[slot].position);
      moving.mark(slot);
    }
  });
}

Mat3 EarlierPoses::drawn_basis(const NodeTable& nodes, std::uint32_t slot) const {
  const Mat3 now = nodes.world_basis(slot);
  return turning.any() && blend < 1 && turning.contains(slot) ? blend_bases(bases[slot], now, blend) : now;
}

Bounds EarlierPoses::swept(const NodeTable& nodes, std::uint32_t slot, const Bounds& local) const {
  Bounds bounds = nodes.in_world(slot, local);
  if (!enabled || bounds.empty()) {
    return bounds;
  }
  const DVec3 now = nodes.world_position(slot);
  if (turning.contains(slot)) {
    const DVec3 farthest = glm::max(glm::abs(local.min), glm::abs(local.max));
    const auto reach = [&](const glm::dmat3& basis) {
      return glm::dot(DVec3{glm::length(basis[0]), glm::length(basis[1]), glm::length(basis[2])}, farthest);
    };
    const double radius = std::max(reach(bases[slot]), reach(nodes.world_basis(slot)));
    bounds = {now - radius, now + radius};
  }
  if (moving.contains(slot)) {
    bounds.include(Bounds{bounds.min + (positions[slot] - now), bounds.max + (positions[slot] - now)});
  }
  return bounds;
}

void Node::teleport() const {
  const auto [scene, node] = locate(*this);
  for_each_in_subtree(scene.nodes, node, [&](std::uint32_t slot) {
    if (scene.interpolation.in_step) {
      scene.interpolation.teleported.mark(slot);
    }
    if (const auto emitter = scene.emitters.find(slot); emitter != scene.emitters.end()) {
      emitter->second.teleported = true;
    }
    scene.pending.positions.mark(slot);
    scene.pending.bases.mark(slot);
  });
}

DMat4 Node::drawn_world_from_local() const {
  const auto [scene, slot] = locate(*this);
  if (!scene.interpolation.enabled) {
    return world_from_local();
  }
  scene.publish();
  return matrix_of(scene.drawn_basis(slot), scene.drawn_position(slot));
}

}  // namespace myriad
