#pragma once

#include <myriad/tree.hpp>

namespace myriad::detail {

/// Gives a new node the members of `tree` that a NodeDesc lacks, but for its children.
void set_components(const Node& node, const NodeTree& tree);

/// The members that a NodeDesc has. The name points into `tree`.
[[nodiscard]] NodeDesc desc_of(const NodeTree& tree, Node parent);

}  // namespace myriad::detail
