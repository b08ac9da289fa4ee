#pragma once

#include <array>
#include <myriad/view.hpp>
#include <string>
#include <vector>

// What the F2 overlay shows, as plain data: Dear ImGui lays it out on the desktop, and HTML in a browser.
namespace myriad::app {

struct OverlayRow {
  std::string label;
  std::string value;
  std::string note{};  ///< A sentence to show below it. It may hold users' names for materials.
};

struct OverlaySection {
  const char* title;
  std::vector<OverlayRow> rows;
};

/// `frame_seconds` is `Loop::frame_seconds`. Sections with nothing to say are left out.
[[nodiscard]] std::vector<OverlaySection> describe(const FrameStats& stats, double frame_seconds);

/// 1234567 as "1,234,567".
[[nodiscard]] std::string grouped(std::uint64_t count);

/// In the order of DebugView.
inline constexpr std::array debug_view_names{"None",   "Detail level", "Batch",    "Overdraw",
                                             "Bounds", "Rasteriser",   "Wireframe"};

struct OverlaySwitch {
  const char* label;
  bool ViewSettings::* setting;
};

inline constexpr std::array overlay_switches{OverlaySwitch{"Culling", &ViewSettings::culling},
                                             OverlaySwitch{"Occlusion", &ViewSettings::occlusion},
                                             OverlaySwitch{"Detail levels", &ViewSettings::levels},
                                             OverlaySwitch{"Freeze culling", &ViewSettings::freeze_culling}};

}  // namespace myriad::app
