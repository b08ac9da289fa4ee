#pragma once

#include <memory>
#include <myriad/scene.hpp>
#include <unordered_set>

#include "view/history.hpp"

namespace myriad::viewer {

enum class Addition : std::uint8_t { cube, sphere, plane, point_light, spot_light, sun };

/// The selection and the undoable edits of one scene. A deleted node is only hidden and marked, so that undoing gives
/// back all that it had, at no cost: ask `exists` before showing or saving a node.
class Editor {
 public:
  /// `helpers` are nodes that are drawn but are no part of the work. Costs O(nodes).
  explicit Editor(Scene& scene, std::span<const Node> helpers = {});
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  [[nodiscard]] Scene& scene() const { return scene_; }
  [[nodiscard]] History& history() { return history_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] bool exists(Node node) const;
  [[nodiscard]] std::size_t node_count() const { return scene_.node_count() - absent_count_; }
  /// Changes whenever nodes come, go or are renamed.
  [[nodiscard]] std::uint64_t structure() const { return structure_; }
  /// Some of them may not `exist`.
  [[nodiscard]] const std::vector<Node>& lights() const { return lights_; }
  [[nodiscard]] const std::vector<Node>& animated() const { return animated_; }

  /// The last is the one that the inspector shows.
  [[nodiscard]] const std::vector<Node>& selection() const { return selection_; }
  [[nodiscard]] Node primary() const { return selection_.empty() ? Node{} : selection_.back(); }
  [[nodiscard]] bool is_selected(Node node) const { return selected_.contains(node); }
  /// The selected nodes that are below no other.
  [[nodiscard]] const std::vector<Node>& tops() const { return tops_; }
  /// Those, and all that exists below them.
  [[nodiscard]] std::vector<Node> selected_trees() const;
  /// A node with nothing to draw counts as a point.
  [[nodiscard]] Bounds selection_bounds() const;
  void select(std::vector<Node> nodes);
  void toggle(Node node);

  /// Of about this size, at this place in the world, and selected.
  Node add(Addition kind, DVec3 place, double size);
  void rename(Node node, const std::string& name);
  void set_scale(Node node, Vec3 scale);
  // These act on the selection.
  void duplicate();
  void remove();
  /// In the world.
  void move(DVec3 offset);
  void turn(DVec3 pivot, Quat by);

  /// Gives each subject `changed(subject, get(subject))` through `set`, as one edit. If one is refused, none changes.
  template <class Subject, class Get, class Set, class Changed>
  void change(std::string name, const std::vector<Subject>& subjects, Get get, Set set, const Changed& changed) {
    using Values = std::vector<std::pair<Subject, std::decay_t<std::invoke_result_t<Get, Subject>>>>;
    Values before;
    Values after;
    for (const Subject& subject : subjects) {
      before.emplace_back(subject, std::invoke(get, subject));
      after.emplace_back(subject, changed(subject, before.back().second));
    }
    const auto setter = [set](Values values) {
      return [set, values = std::move(values)] {
        for (const auto& [subject, value] : values) {
          std::invoke(set, subject, value);
        }
      };
    };
    if (!subjects.empty()) {
      apply({std::move(name), setter(std::move(before)), setter(std::move(after))});
    }
  }

 private:
  void apply(History::Edit edit);
  void note(Node node);
  void mark_absent(Node top, bool absent);
  /// Records the addition or the deletion of these nodes, which exist now.
  void record_presence(std::string name, const std::vector<Node>& nodes, bool added);

  Scene& scene_;
  History history_;
  std::vector<std::uint32_t> absences_;  // by id: how many deleted nodes it is, or is below
  std::size_t absent_count_ = 0;
  std::uint64_t structure_ = 0;
  std::vector<Node> lights_;
  std::vector<Node> animated_;
  std::vector<Node> selection_;
  std::vector<Node> tops_;
  std::unordered_set<Node> selected_;
};

/// Its name, or with none, what it is and its id.
[[nodiscard]] std::string label_of(Node node);

}  // namespace myriad::viewer
