#pragma once

#include <myriad/app.hpp>

#include "view/property_rows.hpp"
#include "view/session.hpp"

// The contents of the viewer's panels. Each fills the Dear ImGui window that is open.
namespace myriad::viewer {

class HierarchyPanel {
 public:
  /// Returns whether a row was double-clicked.
  bool show(Work& work);
  void focus_search() { wants_focus_ = true; }

 private:
  bool show_row(Work& work, std::size_t index);
  void follow_keys(Work& work);

  std::string text_;
  std::int64_t first_row_ = 0;  // a scroll position in a float is too coarse for a million rows
  Node revealed_;
  bool wants_focus_ = false;
};

class Inspector {
 public:
  void show(Work& work);

 private:
  void show_pose(Work& work, Node node);
  void show_material(Editor& editor, Node node);
  /// With no node, the file's.
  void show_properties(const Editor& editor, Node node);

  /// What is being typed or dragged, as a rotation has other Euler angles than those that made it.
  Vec3 degrees_{0};
  std::optional<Quat> of_rotation_;
  /// The object whose settings stand for a group's, and the node and structure that it was found for.
  Node object_;
  std::pair<Node, std::uint64_t> object_of_;
  /// And the node, scene, structure and part that they were listed for.
  std::vector<PropertyRow> properties_;
  std::optional<std::tuple<Node, Node, std::uint64_t, int>> properties_of_;
  int part_ = 0;
  bool shared_ = false;
};

/// The environment, the effects and the section plane.
class WorldPanel {
 public:
  /// Returns whether the user asked for a panorama's file.
  bool show(Work& work, ViewSettings& view);
  void set_panorama(Work& work, const Panorama& panorama);

  /// Whether the studio and the key light turn with the camera, as they do until the user sets them.
  bool light_follows = true;

 private:
  bool show_surroundings(Work& work, ViewSettings& view);
  void show_section(const Bounds& bounds, ViewSettings& view);

  int axis_ = 0;
  float place_ = 0.5F;
  bool flipped_ = false;
};

/// Of the selected model, or else of the first that has clips. Empty if none has.
[[nodiscard]] Player current_player(const Editor& editor);
/// Pauses or resumes the scene's clock, or starts the first clip if none has played.
void toggle_playing(const Editor& editor);
void show_playback(const Editor& editor, Player player);

}  // namespace myriad::viewer
