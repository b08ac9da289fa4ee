#pragma once

#include "scene/scene_state.hpp"

// Where parts are in the world. World poses must be resolved, and deformers settled.
namespace myriad::detail {

/// Makes a mesh's bounds exact, if range updates have left them loose.
void tighten_bounds(SceneState& scene, std::uint32_t mesh);

/// Around a slot's part in any pose that it may take, and at every blend between fixed steps. Empty if it has none.
[[nodiscard]] Bounds swept_part_bounds(const SceneState& scene, std::uint32_t slot);
/// Around a slot's part as it is drawn now.
[[nodiscard]] Bounds drawn_part_bounds(SceneState& scene, std::uint32_t slot);

/// The box around parts, by their own world poses and not those between fixed steps.
class PartsBounds {
 public:
  explicit PartsBounds(SceneState& scene) : scene_{&scene} {}
  void include(std::uint32_t slot);
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

 private:
  SceneState* scene_;
  Bounds bounds_;
  /// How many more vertices may be skinned exactly. A scene with more is a crowd, where boxes around joints are tight
  /// enough.
  std::size_t vertices_left_ = std::size_t{1} << 21U;
};

/// Around the parts of the slots that `counts` accepts, given the slot and its key. Costs O(nodes).
template <class Counts>
[[nodiscard]] Bounds bounds_of_parts(SceneState& scene, const Counts& counts) {
  scene.publish();
  PartsBounds parts{scene};
  for (std::uint32_t slot = 0; slot < scene.nodes.size(); ++slot) {
    const std::uint32_t appearance = scene.nodes.appearances[slot];
    if (appearance != none && counts(slot, scene.appearances[appearance].key)) {
      parts.include(slot);
    }
  }
  return parts.bounds();
}

}  // namespace myriad::detail
