#include "view/ui/file_chooser.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <myriad/text.hpp>
#include <optional>
#include <utility>

#include "view/ui/widgets.hpp"

namespace myriad::viewer {

namespace fs = std::filesystem;

void FileChooser::open(Request request) {
  request_ = std::move(request);
  name_ = request_.saves_as.empty() ? "" : utf8(request_.start.filename());
  list(request_.start.has_parent_path() ? request_.start.parent_path() : ".");
}

void FileChooser::list(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(fs::absolute(folder, error), error);
  entries_ = {{false, ".."}};
  for (fs::directory_iterator entry{folder_, error}; !error && entry != fs::directory_iterator{};
       entry.increment(error)) {
    std::error_code unreadable;
    if (std::string name = utf8(entry->path().filename()); !name.starts_with('.')) {
      entries_.push_back({!entry->is_directory(unreadable), std::move(name)});
    }
  }
  std::sort(entries_.begin() + 1, entries_.end());
  problem_ = error ? error.message() : "";
  replacing_.clear();
  wants_focus_ = true;
}

void FileChooser::accept() {
  fs::path path = folder_ / path_of(name_);
  std::error_code unreadable;
  if (fs::is_directory(path, unreadable)) {
    name_.clear();
    list(path);
    return;
  }
  const bool saving = !request_.saves_as.empty();
  if (!lower_case(name_).ends_with(request_.saves_as)) {
    path += request_.saves_as;
  }
  wants_focus_ = true;
  if (const bool exists = fs::exists(path, unreadable); !saving && !exists) {
    problem_ = "There is no such file.";
  } else if (saving && exists && path != replacing_) {
    problem_ = utf8(path.filename()) + " exists already.";
    replacing_ = path;
  } else {
    chosen_ = path;
  }
}

void FileChooser::show_entries() {
  std::optional<Entry> entered;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const Entry& entry = entries_[index];
      ImGui::PushID(index);
      if (ImGui::Selectable("##entry", entry.name == name_, ImGuiSelectableFlags_AllowDoubleClick)) {
        name_ = entry.is_file ? entry.name : name_;
        entered = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ? std::optional{entry} : std::nullopt;
      }
      ImGui::PopID();
      ImGui::SameLine(ImGui::GetStyle().WindowPadding.x);
      ImGui::TextColored(ImGui::GetStyleColorVec4(entry.is_file ? ImGuiCol_Text : ImGuiCol_CheckMark), "%s%s",
                         entry.name.c_str(), entry.is_file ? "" : "/");
    }
  }
  if (entered && entered->is_file) {
    accept();
  } else if (entered) {
    list(folder_ / path_of(entered->name));
  }
}

void FileChooser::show() {
  if (!is_open()) {
    return;
  }
  const std::string title = request_.title + "###chooser";
  const ImVec2 room = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(title.c_str())) {
    ImGui::OpenPopup(title.c_str());
  }
  ImGui::SetNextWindowPos({room.x / 2, room.y / 2}, ImGuiCond_Appearing, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(room.x - 20, 560.0F), std::min(room.y - 20, 420.0F)}, ImGuiCond_Appearing);
  if (!ImGui::BeginPopupModal(title.c_str())) {
    return;
  }
  ImGui::TextDisabled("%s", utf8(folder_).c_str());
  ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_Borders);
  show_entries();
  ImGui::EndChild();
  if (!ImGui::IsAnyMouseDown() && std::exchange(wants_focus_, false)) {
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  bool accepted = ImGui::InputTextWithHint("##name", "A name, or a whole path", &name_,
                                           ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) {
    problem_.clear();
    replacing_.clear();
  }
  accepted |= ImGui::Button(request_.saves_as.empty() ? "Open" : (replacing_.empty() ? "Save" : "Replace"));
  ImGui::SameLine();
  const bool cancelled = ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
  ImGui::SameLine();
  ImGui::TextColored(warning_color, "%s", problem_.c_str());
  if (accepted && !name_.empty()) {
    accept();
  }
  const fs::path chosen = std::exchange(chosen_, {});
  const Request ended = cancelled || !chosen.empty() ? std::exchange(request_, {}) : Request{};
  if (ended.done) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  if (!chosen.empty()) {
    ended.done(chosen);
  }
}

}  // namespace myriad::viewer
