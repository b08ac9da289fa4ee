// The overlay as HTML.
#include <emscripten/emscripten.h>

#include "app/browser/page.hpp"
#include "app/overlay.hpp"

// In overlay.js.
extern "C" {
bool myriad_overlay_clear(bool shows);
void myriad_overlay_row(const char* label, const char* value, const char* note);
void myriad_overlay_control(std::size_t index, const char* label, const char* choices, int value);
}

namespace myriad::app {

void show_overlay(Loop& loop) {
  if (!myriad_overlay_clear(loop.overlay_shows())) {
    return;
  }
  const ViewSettings& settings = loop.view().settings;
  std::size_t index = 0;
  for (const OverlaySwitch& entry : overlay_switches) {
    myriad_overlay_control(index++, entry.label, nullptr, settings.*entry.setting ? 1 : 0);
  }
  std::string views;
  for (std::size_t view = 0; view < static_cast<std::size_t>(DebugView::wireframe); ++view) {  // which no browser draws
    views.append(debug_view_names.at(view)).push_back('\n');
  }
  myriad_overlay_control(index, "Debug view", views.c_str(), static_cast<int>(settings.debug));

  if (const std::optional<FrameStats> stats = loop.view().stats()) {
    for (const OverlaySection& section : describe(*stats, loop.frame_seconds())) {
      myriad_overlay_row(section.title, nullptr, nullptr);
      for (const OverlayRow& row : section.rows) {
        myriad_overlay_row(row.label.c_str(), row.value.c_str(), row.note.c_str());
      }
    }
  }
}

extern "C" EMSCRIPTEN_KEEPALIVE void myriad_app_choose(std::size_t control, int value) {
  ViewSettings& settings = Page::current()->loop().view().settings;
  if (control < overlay_switches.size()) {
    settings.*overlay_switches.at(control).setting = value != 0;
  } else {
    settings.debug = static_cast<DebugView>(value);
  }
}

}  // namespace myriad::app
