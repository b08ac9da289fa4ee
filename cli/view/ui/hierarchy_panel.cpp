#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "view/ui/panels.hpp"
#include "view/ui/widgets.hpp"

namespace myriad::viewer {
namespace {

constexpr float rows_per_notch = 3;

void select_range(Work& work, std::size_t to) {
  const std::vector<Hierarchy::Row>& rows = work.hierarchy.rows();
  const auto anchor = std::ranges::find(rows, work.editor.primary(), &Hierarchy::Row::node);
  const std::size_t from = anchor == rows.end() ? to : static_cast<std::size_t>(anchor - rows.begin());
  std::vector<Node> nodes;
  for (std::size_t index = to; index != from; index = index < from ? index + 1 : index - 1) {
    nodes.push_back(rows[index].node);
  }
  nodes.push_back(rows[from].node);
  work.editor.select(std::move(nodes));
}

}  // namespace

bool HierarchyPanel::show_row(Work& work, std::size_t index) {
  const auto [node, depth] = work.hierarchy.rows()[index];
  const bool parent = !work.hierarchy.filtered() && work.hierarchy.has_children(node);
  const bool open = work.hierarchy.is_open(node);
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float font = ImGui::GetFontSize();
  const float indent = std::min(static_cast<float>(depth) * style.IndentSpacing, ImGui::GetWindowWidth() / 2);

  ImGui::PushID(static_cast<int>(node.id()));
  ImGui::PushStyleColor(ImGuiCol_Header, style.Colors[ImGuiCol_HeaderActive]);
  const bool selected = work.editor.is_selected(node);
  ImGui::PushStyleColor(ImGuiCol_HeaderHovered, style.Colors[selected ? ImGuiCol_HeaderActive : ImGuiCol_FrameBg]);
  ImGui::Selectable("##row", selected, 0, {ImGui::GetContentRegionAvail().x - style.ScrollbarSize - 4, 0});
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  const bool clicked = ImGui::IsItemClicked();

  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (parent) {
    ImGui::RenderArrow(&list, {corner.x + indent, corner.y + (font * 0.15F)}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                       open ? ImGuiDir_Down : ImGuiDir_Right, 0.7F);
  }
  std::string label = label_of(node).substr(0, 256);
  std::ranges::replace(label, '\n', ' ');
  list.AddText({corner.x + indent + font + 2, corner.y},
               ImGui::GetColorU32(node.visible_in_world() ? ImGuiCol_Text : ImGuiCol_TextDisabled), label.c_str());
  if (!clicked) {
    return false;
  }

  const ImGuiIO& io = ImGui::GetIO();
  if (parent && io.MousePos.x < corner.x + indent + font + 2) {
    work.hierarchy.set_open(node, !open);
    return false;
  }
  if (io.KeyShift) {
    select_range(work, index);
  } else if (io.KeyCtrl) {
    work.editor.toggle(node);
  } else {
    work.editor.select({node});
  }
  revealed_ = work.editor.primary();
  return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !io.KeyCtrl;
}

void HierarchyPanel::follow_keys(Work& work) {
  if (ImGui::GetIO().WantTextInput || ImGui::GetTopMostPopupModal() != nullptr) {
    return;
  }
  const Node node = work.editor.primary();
  const std::vector<Hierarchy::Row>& rows = work.hierarchy.rows();
  const int step = (ImGui::IsKeyPressed(ImGuiKey_DownArrow) ? 1 : 0) - (ImGui::IsKeyPressed(ImGuiKey_UpArrow) ? 1 : 0);
  if (step != 0 && !rows.empty()) {
    const auto at = std::ranges::find(rows, node, &Hierarchy::Row::node);
    const std::ptrdiff_t next = at == rows.end() ? 0 : at - rows.begin() + step;
    work.editor.select({rows[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(rows) - 1)].node});
  } else if (node && ImGui::IsKeyPressed(ImGuiKey_RightArrow)) {
    work.hierarchy.set_open(node, true);
  } else if (node && ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) {
    if (work.hierarchy.is_open(node)) {
      work.hierarchy.set_open(node, false);
    } else if (node.parent()) {
      work.editor.select({node.parent()});
    }
  }
}

bool HierarchyPanel::show(Work& work) {
  Hierarchy& hierarchy = work.hierarchy;
  if (std::exchange(wants_focus_, false)) {
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = ImGui::InputTextWithHint(
      "##search", "Search", &text_,
      ImGuiInputTextFlags_EscapeClearsAll | ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) {
    first_row_ = 0;
    revealed_ = text_.empty() ? Node{} : revealed_;
  }
  hierarchy.search(text_);
  follow_keys(work);
  hierarchy.update(entered ? SIZE_MAX : Hierarchy::frame_budget);
  if (entered && hierarchy.filtered() && !hierarchy.rows().empty()) {
    work.editor.select({hierarchy.rows().front().node});
  }
  if (hierarchy.filtered()) {
    ImGui::TextDisabled("%s found%s", grouped(hierarchy.rows().size()).c_str(), hierarchy.searching() ? " so far" : "");
  }

  ImGui::BeginChild("rows", {}, 0, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::SetCursorPosY(ImGui::GetStyle().ItemSpacing.y / 2);
  const auto fit = std::max<std::int64_t>(
      static_cast<std::int64_t>(ImGui::GetContentRegionAvail().y / ImGui::GetTextLineHeightWithSpacing()), 1);
  if (const Node primary = work.editor.primary(); primary != std::exchange(revealed_, primary) && primary) {
    if (const std::optional<std::size_t> found = hierarchy.reveal(primary)) {
      const auto at = static_cast<std::int64_t>(*found);
      first_row_ = std::clamp(first_row_, at - fit + 1, at);
    }
  }
  const std::int64_t count = std::ssize(hierarchy.rows());
  if (ImGui::IsWindowHovered()) {
    const float rows = ImGui::GetIO().MouseWheel * rows_per_notch;
    first_row_ -= static_cast<std::int64_t>(rows < 0 ? std::floor(rows) : std::ceil(rows));
  }
  if (count > fit) {
    ImRect bar = ImGui::GetCurrentWindow()->Rect();
    bar.Min.x = bar.Max.x - ImGui::GetStyle().ScrollbarSize;
    ImS64 scrolled = first_row_;
    ImGui::ScrollbarEx(bar, ImGui::GetID("bar"), ImGuiAxis_Y, &scrolled, fit, count);
    first_row_ = scrolled;
  }
  first_row_ = std::clamp<std::int64_t>(first_row_, 0, std::max<std::int64_t>(count - fit, 0));
  bool chosen = false;
  for (std::int64_t index = first_row_; index < std::min(first_row_ + fit + 1, count); ++index) {
    chosen = show_row(work, static_cast<std::size_t>(index)) || chosen;
  }
  ImGui::Dummy({});
  ImGui::EndChild();
  return chosen;
}

}  // namespace myriad::viewer
