#pragma once

#include <myriad/node.hpp>
#include <string>
#include <vector>

#include "scene/column.hpp"
#include "scene/pool.hpp"
#include "scene/world_pose.hpp"

namespace myriad::detail {

inline constexpr std::uint32_t max_slots = 1U << 26U;
/// A world's number is one more than its index in the pool.
inline constexpr std::uint32_t no_world = 0;

namespace flag {
inline constexpr std::uint16_t alive = 1U << 0U;
/// The slot is no node: it holds the second or a later part of its parent, and comes before that node's children.
inline constexpr std::uint16_t extra_part = 1U << 1U;
inline constexpr std::uint16_t hidden = 1U << 2U;
inline constexpr std::uint16_t hidden_in_world = 1U << 3U;
inline constexpr std::uint16_t never_culled = 1U << 4U;
inline constexpr std::uint16_t detail_pinned = 1U << 5U;
inline constexpr std::uint16_t mirrored = 1U << 6U;  ///< In the world.
inline constexpr std::uint16_t has_parent = 1U << 7U;
inline constexpr std::uint16_t has_children = 1U << 8U;
inline constexpr std::uint16_t attached = 1U << 9U;  ///< It may have a light, lens, emitter, occluder or motion.
inline constexpr std::uint16_t casts_no_shadows = 1U << 10U;
inline constexpr std::uint16_t receives_no_shadows = 1U << 11U;
inline constexpr std::uint16_t selected = 1U << 12U;
inline constexpr std::uint16_t billboard = 1U << 13U;
inline constexpr std::uint16_t own_rotation = 1U << 14U;  ///< It does not inherit its parent's.
inline constexpr std::uint16_t from_file = 1U << 15U;     ///< SceneState::provenance knows it.
inline constexpr std::uint16_t linked = has_parent | has_children;
}  // namespace flag

struct Links {
  std::uint32_t parent = none;
  std::uint32_t first_child = none;
  std::uint32_t next = none;
  std::uint32_t previous = none;  ///< The first child's is the last child.
  bool operator==(const Links&) const = default;
};

/// All that moving a node touches, in half a cache line.
struct alignas(32) SlotCore {
  DVec3 position{0};
  std::uint32_t generation = 0;  ///< 0 in a free slot.
  std::uint16_t flags = 0;
};

/// Every node's data, in columns by slot. A root that was only placed and given a part takes 36 bytes.
/// World values, `hidden_in_world` and `mirrored` are current after SceneState::publish.
struct NodeTable {
  std::vector<SlotCore> cores;
  std::vector<std::uint32_t> appearances;  ///< `none` with no part.
  Column<Quat> rotations{no_rotation};
  Column<Vec3> scales{Vec3{1}};
  Column<Vec3> shears{Vec3{0}};    ///< The entries above the scale's diagonal: xy, xz, yz.
  Column<double> exact_scales{0};  ///< As in NodeTree.
  Column<Links> links{Links{}};
  Column<DVec3> child_world_positions{DVec3{0}};  ///< A root's world pose is its own.
  Column<Mat3> child_world_bases{Mat3{1}};
  Column<double> child_world_corrections{1};  ///< As in WorldPose.
  Pool<Carrier> carriers;
  Column<std::uint32_t> carrier_indices{none};
  DirtySet riders;     ///< The three columns of world values mean nothing for these.
  DirtySet remounted;  ///< Changes::mounts, until `publish`.
  Column<std::uint32_t> worlds{no_world};
  Column<std::uint32_t> places_in_worlds{0};  ///< In WorldAsset::slots.
  // An extra part uses its owner's values of these, and of the flags that users set.
  Column<std::uint32_t> layers{default_layer};
  Column<std::uint32_t> labels{0};
  Column<Color> colors{Color{}};
  Column<float> displacements{1};
  Column<float> draw_distances{0};
  Column<Vec4> customs{default_custom};
  Column<std::uint32_t> sprites{none};
  Column<std::string> names{std::string{}};
  Column<Properties> properties{Properties{}};
  Column<std::uint32_t> customisations{none};

  Column<std::uint32_t> players{none};  ///< These two index the pools of Rigs.
  Column<std::uint32_t> deformers{none};
  Column<std::uint32_t> pose_bounds{none};  ///< For each part: see AppearanceKey.

  std::vector<std::uint32_t> free_slots;  ///< The last is used first.
  std::uint32_t last_generation = 0;
  std::uint32_t node_count = 0;  ///< Without extra parts.

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(cores.size()); }
  [[nodiscard]] bool has(std::uint32_t slot, std::uint16_t bits) const { return (cores[slot].flags & bits) != 0; }
  void set(std::uint32_t slot, std::uint16_t bits, bool on) {
    cores[slot].flags = static_cast<std::uint16_t>(on ? cores[slot].flags | bits : cores[slot].flags & ~bits);
  }
  [[nodiscard]] bool holds(Ref node) const {
    return node.index < cores.size() && cores[node.index].generation == node.generation;
  }
  [[nodiscard]] bool is_node(std::uint32_t slot) const {
    return (cores[slot].flags & (flag::alive | flag::extra_part)) == flag::alive;
  }
  /// The node that a slot's part belongs to.
  [[nodiscard]] std::uint32_t owner(std::uint32_t slot) const {
    return has(slot, flag::extra_part) ? links[slot].parent : slot;
  }
  [[nodiscard]] Mat3 local_basis(std::uint32_t slot) const;
  /// The slot's world basis, if this is its parent's.
  [[nodiscard]] Mat3 basis_below(const Mat3& parent, std::uint32_t slot) const;
  [[nodiscard]] bool rides(std::uint32_t slot) const { return riders.any() && riders.contains(slot); }
  [[nodiscard]] WorldPose world_of_rider(std::uint32_t slot) const;
  [[nodiscard]] DVec3 world_position(std::uint32_t slot) const {
    if (!has(slot, flag::has_parent)) {
      return cores[slot].position;
    }
    return rides(slot) ? world_of_rider(slot).position : child_world_positions[slot];
  }
  [[nodiscard]] Mat3 world_basis(std::uint32_t slot) const {
    if (!has(slot, flag::has_parent)) {
      return local_basis(slot);
    }
    return rides(slot) ? world_of_rider(slot).basis : child_world_bases[slot];
  }
  /// The slot's exact scale, or 0 if it has none that counts.
  [[nodiscard]] double exact_scale(std::uint32_t slot) const {
    const double exact = exact_scales[slot];
    return exact != 0 && scales[slot] == Vec3{static_cast<float>(exact)} ? exact : 0;
  }
  /// Its exact scale over its scale.
  [[nodiscard]] double correction(std::uint32_t slot) const {
    const double exact = exact_scale(slot);
    return exact != 0 ? exact / scales[slot].x : 1;
  }
  /// The world box around a box in the slot's own space.
  [[nodiscard]] Bounds in_world(std::uint32_t slot, const Bounds& local) const;
};

}  // namespace myriad::detail
