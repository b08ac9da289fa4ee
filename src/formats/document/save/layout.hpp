#pragma once

#include "formats/document/record.hpp"
#include "formats/document/save/fields.hpp"

namespace myriad::formats::document {

/// The text of a document, written from top to bottom: a line for each key of a node, and for each component.
class Layout {
 public:
  /// Starts the document. `original` is the JSON that gave `before`, or none. A `prefab` has a root in place of nodes.
  void open_document(Json original, const HeadRecord& before, const HeadRecord& now, bool prefab, bool has_nodes);
  /// What comes before a node's children, and what follows them.
  struct NodeText {
    std::string head;
    std::string rest;
  };
  static constexpr std::size_t indent_step = 4;  ///< From a node to its children.
  /// Of the children of what is open.
  [[nodiscard]] std::size_t indent() const { return open_.back().indent; }
  /// Most of the work, and safe from many threads at once. `before` is null for a node that is new.
  [[nodiscard]] static NodeText text_of(Json original, const Record* before, const Record& now, bool has_children,
                                        std::size_t indent);
  /// Starts the next child of what is open.
  void open_node(NodeText node);
  /// Ends the node or the document that was last opened.
  void close();

  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  /// In blocks, as one string would be copied each time that it grew.
  [[nodiscard]] std::vector<std::string> take();

 private:
  struct Open {
    std::string rest;        ///< What follows its children.
    std::size_t indent = 0;  ///< Of its children.
    bool in_array = true;
    bool has_written_child = false;
  };

  std::vector<std::string> blocks_;
  std::string text_;  // the last block
  std::vector<Open> open_;
};

}  // namespace myriad::formats::document
