#pragma once

#include <map>
#include <memory>
#include <myriad/tree.hpp>

namespace myriad::detail {

struct SceneState;

/// A node's spin and keyframes.
struct Motion {
  std::optional<Spin> spin;
  std::shared_ptr<const Keyframes> keyframes;
  double spin_start = 0;  ///< On the scene's clock.
  double keyframes_start = 0;
  // What the node had before they replaced it.
  Pose rest;
  float rest_opacity = 1;
  Vec3 rest_euler{0};
  Quat shown_rotation = no_rotation;  ///< If the node has another, it was turned by hand since.

  [[nodiscard]] bool turns() const { return spin || (keyframes && !keyframes->euler.empty()); }
  /// Puts back what it has replaced.
  void restore(NodeTree& node) const;
};

struct Motions {
  std::map<std::uint32_t, Motion> by_slot;
};

/// After the scene's clock has moved.
void advance_motions(SceneState& scene);

}  // namespace myriad::detail
