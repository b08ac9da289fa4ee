#pragma once

#include <myriad/app.hpp>

#include "view/gizmo.hpp"
#include "view/session.hpp"

namespace myriad::viewer {

/// Selecting with the pointer, and dragging the gizmo. Moving the camera is done elsewhere.
class Viewport {
 public:
  /// `area` is the picture's part of the window.
  void update(const Tick& tick, Work& work, Rect area);
  [[nodiscard]] bool dragging() const { return drag_.has_value(); }
  /// Undoes the drag so far.
  void cancel_drag(Editor& editor);

  Tool tool = Tool::move;

 private:
  struct Drag {
    Gizmo gizmo;  ///< As it was at the press.
    Gizmo::Grip grip;
    std::uint64_t state;  ///< Of the history, before it.
    DVec3 moved{0};
    double turned = 0;
  };
  /// A click, whose objects the GPU finds some frames later.
  struct Pick {
    bool toggles = false;
    bool centres = false;
    std::optional<std::vector<PickHit>> hits{};
  };

  void follow_drag(const Input& input, Editor& editor, DVec2 corner);
  void click(const Tick& tick, Editor& editor, Rect area);
  void take_pick(const Tick& tick, Editor& editor, Size picture);

  std::optional<Drag> drag_;
  std::shared_ptr<Pick> pick_;
  std::vector<Node> pivot_of_;
  std::uint64_t pivot_state_ = 0;
  DVec3 pivot_{0};  // from the first of them
};

}  // namespace myriad::viewer
