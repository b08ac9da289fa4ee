// The overlay as Dear ImGui's widgets.
#include <imgui.h>

#include <algorithm>

#include "app/desktop/gui.hpp"
#include "app/loop.hpp"
#include "app/overlay.hpp"

namespace myriad::app {
namespace {

void show_section(const OverlaySection& section) {
  if (!ImGui::CollapsingHeader(section.title, ImGuiTreeNodeFlags_DefaultOpen)) {
    return;
  }
  for (const OverlayRow& row : section.rows) {
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    ImGui::TextDisabled("%s", row.label.c_str());
    ImGui::SameLine(right - ImGui::CalcTextSize(row.value.c_str()).x);
    ImGui::TextUnformatted(row.value.c_str());
    if (!row.note.empty()) {
      ImGui::TextWrapped("%s", row.note.c_str());
    }
  }
}

}  // namespace

void show_overlay(Loop& loop, float scale) {
  ViewSettings& settings = loop.view().settings;
  const Rect area = settings.viewport.value_or(Rect{});
  const ImVec2 corner{(static_cast<float>(area.x) / scale) + 8, (static_cast<float>(area.y) / scale) + 8};
  const float room = std::max(ImGui::GetIO().DisplaySize.y - corner.y - 32, 60.0F);
  ImGui::SetNextWindowPos(corner, ImGuiCond_Appearing);
  ImGui::SetNextWindowSizeConstraints({300, 0}, {300, room});
  if (ImGui::Begin("Statistics (F2)", nullptr,
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing)) {
    ImGui::TextWrapped("%s", loop.adapter().name.c_str());
    int debug = static_cast<int>(settings.debug);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 2);
    if (ImGui::Combo("Debug view", &debug, debug_view_names.data(), debug_view_names.size())) {
      settings.debug = static_cast<DebugView>(debug);
    }
    if (ImGui::BeginTable("switches", 2)) {
      for (const OverlaySwitch& entry : overlay_switches) {
        ImGui::TableNextColumn();
        ImGui::Checkbox(entry.label, &(settings.*entry.setting));
      }
      ImGui::EndTable();
    }
    if (const std::optional<FrameStats> stats = loop.view().stats()) {
      ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
      for (const OverlaySection& section : describe(*stats, loop.frame_seconds())) {
        ImGui::PushID(section.title);
        show_section(section);
        ImGui::PopID();
      }
      ImGui::PopStyleVar();
    }
  }
  ImGui::End();
}

}  // namespace myriad::app
