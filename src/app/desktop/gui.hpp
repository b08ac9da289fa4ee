#pragma once

#include <SDL3/SDL_events.h>

#include <memory>

#include "app/desktop/events.hpp"

struct ImDrawData;
struct ImGuiContext;

namespace myriad::app {

class Loop;

/// Dear ImGui's context, and its side of the window: input, cursors and the clipboard. It counts in the desktop's
/// units.
class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  void feed(const SDL_Event& event);
  /// Opens a frame for widgets, in place of one that an error left open.
  CapturedInput begin(double seconds);
  /// Adds the overlay if it shows, and closes the frame. The result is valid until `begin`.
  const ImDrawData& end(Loop& loop);
  /// Whether events that were fed still wait: a frame takes one change of each key.
  [[nodiscard]] bool behind() const;
  /// Whether widgets may change with no more input: events wait, or a button or key is held.
  [[nodiscard]] bool may_change() const;

 private:
  void follow_widgets();

  const Window& window_;
  ImGuiContext* context_;
  int cursor_kind_ = 0;
  std::unique_ptr<SDL_Cursor, void (*)(SDL_Cursor*)> cursor_{nullptr, SDL_DestroyCursor};
  std::string clipboard_;
  bool open_ = false;
};

/// In an open frame. `scale` is the pixels in one of the desktop's units.
void show_overlay(Loop& loop, float scale);

}  // namespace myriad::app
