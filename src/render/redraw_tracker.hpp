#pragma once

#include <myriad/view.hpp>

#include "render/post/post_history.hpp"
#include "scene/scene_state.hpp"

// Whether a view's next frame would be its last one again.
namespace myriad::render {

struct SceneResources;

/// All that decides a picture, but for its target.
struct PictureInputs {
  PictureInputs(const detail::SceneState& scene, const SceneResources& resources, const Camera& camera,
                const ViewSettings& view);
  bool operator==(const PictureInputs&) const = default;

  std::uint64_t scene_serial;
  std::uint64_t scene_version;
  DMat4 world_from_view;
  Lens lens;
  ViewSettings settings;
  Color ambient;
  std::optional<Environment> environment;
  std::optional<Sky> sky;
  std::optional<Fog> fog;
  float blend;                      ///< 0 unless something glides.
  std::optional<double> time;       ///< None unless something drawn follows that clock.
  std::optional<double> real_time;  ///< Likewise.
};

class RedrawTracker {
 public:
  /// For each frame, before it is drawn. Returns how it compares with the last.
  Repeat note(PictureInputs inputs, const SceneResources& resources);
  /// The frame went into a texture. Such views do not follow drawn textures: two would keep each other awake.
  void note_into_texture() { textures_drawn_.reset(); }
  /// The scene is published.
  [[nodiscard]] bool needs_frame(const PictureInputs& inputs, const SceneResources& resources) const;

 private:
  std::optional<PictureInputs> drawn_;
  std::optional<std::uint64_t> textures_drawn_;
};

/// Whether the scene changes with nothing but time.
[[nodiscard]] bool is_busy(const detail::SceneState& scene, const SceneResources* resources);

}  // namespace myriad::render
