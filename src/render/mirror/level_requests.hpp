#pragma once

#include <vector>

#include "render/frame_uniforms.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Decides when a scene is asked for its meshes' automatic levels.
class LevelRequests {
 public:
  /// Call it with every set of changes.
  void note(const detail::SceneState& scene, const detail::Changes& changes);
  /// Starts the levels of meshes that are drawn and have stopped changing. Call it once a frame.
  void start_due(detail::SceneState& scene);
  [[nodiscard]] bool any_waiting() const { return waiting_.any(); }

  /// Makes the levels of every mesh in use, and waits.
  static void finish_all(std::uint32_t scene_id);
  /// The same for the meshes of objects that are specks from any of these. Levels cost as much to make as a software
  /// driver takes for some tens of copies, so a capture makes no others.
  static void finish_for_specks(std::uint32_t scene_id, std::span<const Viewpoint> viewpoints);

 private:
  struct Seen {
    std::uint32_t generation = 0;
    std::uint64_t due = 0;
  };
  std::vector<Seen> meshes_;
  detail::DirtySet waiting_;
  std::uint64_t frame_ = 0;
};

}  // namespace myriad::render
