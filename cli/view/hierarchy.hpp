#pragma once

#include <unordered_map>

#include "view/editor.hpp"

namespace myriad::viewer {

/// The rows of the hierarchy panel: the open part of the tree, or what a search finds. A frame costs only the rows
/// that it shows; they are listed again when something opens, closes, comes or goes.
class Hierarchy {
 public:
  struct Row {
    Node node;
    std::uint32_t depth = 0;
  };

  /// Roots start open, if they are few.
  explicit Hierarchy(const Editor& editor);

  static constexpr std::size_t frame_budget = 50'000;

  /// Call it each frame before `rows`. A search looks at `budget` more nodes.
  void update(std::size_t budget = frame_budget);
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  [[nodiscard]] bool has_children(Node node);
  [[nodiscard]] bool is_open(Node node) const { return open_.contains(node); }
  void set_open(Node node, bool open);
  /// Opens all above the node, and gives its row if it has one.
  std::optional<std::size_t> reveal(Node node);

  /// Lists the nodes whose labels or properties hold this text, in either case of the letters A to Z. With none, the
  /// tree.
  void search(const std::string& text);
  [[nodiscard]] bool filtered() const { return !wanted_.empty(); }
  [[nodiscard]] bool searching() const { return searched_ < candidates_.size(); }

 private:
  void list_tree();

  const Editor& editor_;
  std::optional<std::uint64_t> listed_;  // the editor's structure, if the rows follow it
  std::vector<Row> rows_;
  std::unordered_set<Node> open_;
  std::unordered_map<Node, bool> parents_;  // of the nodes that were asked about, as asking costs O(children)
  std::string wanted_;
  std::vector<Node> candidates_;
  std::size_t searched_ = 0;
};

}  // namespace myriad::viewer
