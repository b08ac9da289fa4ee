#pragma once

#include "scene/column.hpp"
#include "scene/dirty_set.hpp"
#include "scene/query/box_tree.hpp"

namespace myriad::detail {

/// A tree with one item to a leaf, named by its id, that follows edits. Small moves only resize the boxes above;
/// an item that strays is taken out and put back as in an R-tree (Guttman, 1984).
class MovingTree : public BoxTree {
 public:
  using BoxOf = std::function<Box(std::uint32_t id)>;

  void rebuild(JobRunner& jobs, const DVec3& origin, std::vector<Item> items);
  /// Gives each of `ids` its new box, or with an empty one, takes it out. `box_of` is called on all cores.
  /// False if so much has changed that the tree must be rebuilt, which is then cheaper or gives faster queries.
  [[nodiscard]] bool update(JobRunner& jobs, std::span<const std::uint32_t> ids, const BoxOf& box_of);

 private:
  void refit_marked();
  void refit_from(std::uint32_t node);
  /// Copies a node's bounds into its parent. True if they differed.
  bool refit(std::uint32_t node);

  void insert(const Item& item);
  void remove(std::uint32_t id);
  [[nodiscard]] std::uint32_t best_node_for(const Box& box) const;
  /// Shares a full node's children and one more with a new node, and returns that.
  [[nodiscard]] std::uint32_t split(std::uint32_t node, const Item& extra);
  /// `child.id` is a node, or a leaf with its bit.
  void put(std::uint32_t place, const Item& child);
  [[nodiscard]] std::uint32_t new_node();
  void reset_loose_bounds(std::uint32_t node);

  Column<std::uint32_t> places_{none};  ///< By id.
  std::vector<Box> loose_bounds_;       ///< By node: how far its leaves may move and stay in it.
  std::vector<std::uint32_t> free_nodes_;
  DirtySet outdated_;  ///< Nodes whose parents do not have their bounds yet.
  DirtySet outdated_next_;
  std::size_t size_ = 0;
  std::size_t built_size_ = 0;
  std::size_t inserted_ = 0;  ///< Since it was built.
};

}  // namespace myriad::detail
