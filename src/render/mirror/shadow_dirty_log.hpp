#pragma once

#include <deque>
#include <map>

#include "render/mirror/appearance_table.hpp"

namespace myriad::render {

/// What of a camera decides how billboards face, and which objects are past their draw distance.
struct CameraState {
  std::array<DVec3, 2> facing{};  ///< Its up, and the way that it looks.
  DVec3 level_point{0};
  bool operator==(const CameraState&) const = default;
};

/// Where shadow casters changed, so that a map in which nothing did is not drawn again. It costs nothing until a light
/// casts shadows.
class ShadowDirtyLog {
 public:
  /// `reshaped` are the slots whose shadows may have changed with their assets, or none for very many.
  void sync(const detail::SceneState& scene, const detail::Changes& changes, const AppearanceTable& appearances,
            const std::optional<detail::DirtySet>& reshaped, bool bounds_changed);
  [[nodiscard]] bool in_use() const { return in_use_; }
  void note_change_everywhere();
  /// Makes the extents exact, and so independent of the past.
  void tighten(const detail::SceneState& scene, const AppearanceTable& appearances);

  /// Rises with every change.
  [[nodiscard]] std::uint64_t now() const { return first_logged_ + log_.size(); }
  [[nodiscard]] bool changed_in(const Frustum& volume, std::uint64_t since) const;
  /// Whether a caster in `volume` may have turned, come or gone as the camera went from `then` to `now`.
  [[nodiscard]] bool follows_camera_in(const Frustum& volume, const CameraState& then, const CameraState& now) const;
  struct Extent {
    Bounds casters;
    Bounds receivers;  ///< All that is drawn.
  };
  /// Around what a world's cameras see, and for a while where it was.
  [[nodiscard]] Extent extent_of(std::uint32_t world) const;

 private:
  /// A caster that depends on the camera.
  struct Follower {
    bool turns = false;
    float draw_distance = 0;  ///< 0 is no limit.
  };
  void find_followers(const detail::SceneState& scene, const AppearanceTable& appearances,
                      const detail::DirtySet& slots);
  /// Into `changed_`. Returns how many slots that is.
  std::size_t collect(std::initializer_list<const detail::DirtySet*> sets);
  void log_changed(const detail::NodeTable& nodes, std::size_t count);
  void measure(const detail::SceneState& scene, const AppearanceTable& appearances, const detail::DirtySet& slots,
               std::size_t count);

  std::vector<Vec4> spheres_;                    // by slot; a negative radius casts nothing
  std::map<std::uint32_t, Follower> followers_;  // by slot
  bool too_many_followers_ = false;
  bool any_turns_ = false;
  std::deque<Vec4> log_;
  std::uint64_t first_logged_ = 0;
  std::vector<Extent> extents_;  // by world, of its own objects
  std::uint64_t changes_since_exact_ = 0;
  float blend_ = 1;
  bool in_use_ = false;
  detail::DirtySet changed_;
};

}  // namespace myriad::render
