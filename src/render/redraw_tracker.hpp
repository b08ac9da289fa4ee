#pragma once

#include <myriad/view.hpp>

#include "render/mirror/scene_mirror.hpp"
#include "render/post/post_history.hpp"

namespace myriad::render {

/// Says whether a view's next frame would be its last one again.
class RedrawTracker {
 public:
  /// For each frame, before it is drawn. Returns how it compares with the last.
  Repeat note(const SceneMirror& mirror, const Camera& camera, const ViewSettings& settings);
  /// The frame went into a texture. Such views do not follow drawn textures: two would keep each other awake.
  void note_into_texture() { textures_drawn_.reset(); }
  /// The frame lacks something that the next may have.
  void note_unfinished() { drawn_.reset(); }
  [[nodiscard]] bool needs_frame(const SceneMirror& mirror, const Camera& camera, const ViewSettings& settings) const;

 private:
  /// All that decides a picture, but for its target.
  struct Inputs {
    Inputs(const SceneMirror& mirror, const Camera& camera, const ViewSettings& view);
    bool operator==(const Inputs&) const = default;

    SceneMoment scene;
    DMat4 world_from_view;
    Lens lens;
    World world;
    ViewSettings settings;
  };
  std::optional<Inputs> drawn_;
  std::optional<std::uint64_t> textures_drawn_;
};

}  // namespace myriad::render
