#pragma once

#include "formats/document/record.hpp"
#include "formats/document/save/fields.hpp"

namespace myriad::formats::document {

/// The text of a document, written from top to bottom: a line for each key of a node, and for each component.
class Layout {
 public:
  /// Starts the document. `original` is the JSON that gave `before`, or none. A `prefab` has a root in place of nodes.
  void open_document(Json original, const HeadRecord& before, const HeadRecord& now, bool prefab, bool has_nodes);
  /// Starts the next child of what is open. `before` is null for a node that is new.
  void open_node(Json original, const Record* before, const Record& now, bool has_children);
  /// Ends the node or the document that was last opened.
  void close();

  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  struct Open {
    std::string rest;        ///< What follows its children.
    std::size_t indent = 0;  ///< Of its children.
    bool in_array = true;
    bool has_written_child = false;
  };

  void open(const std::vector<Member>& members, std::size_t indent, bool in_array);

  std::string text_;
  std::vector<Open> open_;
};

}  // namespace myriad::formats::document
