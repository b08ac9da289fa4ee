#pragma once

#include <myriad/tree.hpp>

namespace myriad::detail {

struct SceneState;

/// Copies nodes that are listed parents first, with their players, into `world` or else each one's own. One whose
/// parent is not listed goes below that same parent. Returns the first one's copy. There are slots for them.
std::uint32_t copy_nodes(SceneState& scene, std::span<const std::uint32_t> slots, std::optional<std::uint32_t> world);

/// Gives a new node the members of `tree` that a NodeDesc lacks, but for its children.
void set_components(const Node& node, const NodeTree& tree);

/// The members that a NodeDesc has. The name points into `tree`.
[[nodiscard]] NodeDesc desc_of(const NodeTree& tree, Node parent);

}  // namespace myriad::detail
