#pragma once

#include <imgui.h>

#include "view/ui/file_chooser.hpp"
#include "view/ui/panels.hpp"
#include "view/ui/viewport.hpp"

namespace myriad::viewer {

/// The window of `myriad view`: its layout here, and its menus and keys in actions.cpp.
class Viewer {
 public:
  Viewer(const cli::ViewArguments& arguments, const Tick& tick);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  /// If an error is ending the program, it saves unsaved work under a new name.
  ~Viewer();

  void frame(const Tick& tick);
  /// If not, it asks about the unsaved work.
  [[nodiscard]] bool may_close();

 private:
  /// An item of a menu, and its key.
  struct Action {
    std::string label;  ///< With none, a line.
    ImGuiKeyChord chord = ImGuiKey_None;
    std::function<void()> run{};
    bool enabled = true;
    bool ticked = false;
  };
  struct Menu {
    const char* title;
    std::vector<Action> actions;
  };

  [[nodiscard]] std::vector<Menu> menus(const Tick& tick);
  [[nodiscard]] Menu file_menu();
  [[nodiscard]] Menu view_menu(const Tick& tick);
  void show_menus(const Tick& tick);
  void add(const Tick& tick, Addition kind);
  void frame_bounds(const Tick& tick, const Bounds& bounds);
  void save(bool elsewhere);
  void save_picture(const Tick& tick, const std::filesystem::path& file);
  /// The open file's name with another ending, in its folder.
  [[nodiscard]] std::filesystem::path named(const std::string& ending) const;
  /// The same in the working folder, with a number that no file has.
  [[nodiscard]] std::filesystem::path unused_name(const std::string& ending) const;

  void show_panels(const Tick& tick);
  void show_status();
  void show_notices();
  void show_question();
  void follow_camera(const Tick& tick);
  /// Shows an error in place of raising it, unless it is the device's.
  void attempt(const std::function<void()>& action);
  [[nodiscard]] Size picture() const { return {area_.width, area_.height}; }

  Rect area_;
  ImVec2 corner_;  // these two bound `area_`, in Dear ImGui's units
  ImVec2 end_;
  Session session_;
  Viewport viewport_;
  HierarchyPanel hierarchy_;
  Inspector inspector_;
  WorldPanel world_;
  FileChooser chooser_;
  std::filesystem::path picture_file_;  // to be taken
  Quat light_rotation_ = no_rotation;
  std::uint64_t fitted_state_ = 0;
  bool panels_ = true;
  bool messages_ = false;
};

}  // namespace myriad::viewer
