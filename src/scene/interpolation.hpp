#pragma once

#include <myriad/bounds.hpp>
#include <myriad/jobs.hpp>

#include "scene/changes.hpp"
#include "scene/node_table.hpp"

namespace myriad::detail {

/// World poses as they were before the last fixed step. Empty until a scene's first step.
struct EarlierPoses {
  bool enabled = false;
  bool in_step = false;
  float blend = 1;
  std::uint32_t generation_before_step = 0;
  JobRunner* jobs = nullptr;  ///< The scene's, once enabled.
  std::vector<DVec3> positions;
  std::vector<Mat3> bases;
  // The slots whose earlier value may differ from the current one.
  DirtySet moving;
  DirtySet turning;
  DirtySet teleported;       ///< In this step.
  DirtySet jumped_children;  ///< Scratch space for `take_in`.

  /// Part of `publish`: decides which changed poses are blended between steps, and which jump. A child that jumps does
  /// so in its parent's space, and still follows the parent's blend.
  void take_in(const NodeTable& nodes, Changes& pending);

  [[nodiscard]] DVec3 drawn_position(const NodeTable& nodes, std::uint32_t slot) const {
    const DVec3 now = nodes.world_position(slot);
    return moving.any() && moving.contains(slot) ? positions[slot] + ((now - positions[slot]) * double{blend}) : now;
  }
  [[nodiscard]] Mat3 drawn_basis(const NodeTable& nodes, std::uint32_t slot) const;
  /// Around a box in the slot's own space, at every blend.
  [[nodiscard]] Bounds swept(const NodeTable& nodes, std::uint32_t slot, const Bounds& local) const;
};

struct SceneState;
/// Around each fixed step. The first makes the current world poses the earlier ones.
void begin_step(SceneState& scene);
void end_step(SceneState& scene);

/// Turns the short way, and blends scale and shear apart from that. blend_bases in interpolate.wgsl does the same.
[[nodiscard]] Mat3 blend_bases(const Mat3& from, const Mat3& to, float blend);

}  // namespace myriad::detail
