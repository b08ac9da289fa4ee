#pragma once

#include <atomic>

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// Ever coarser levels of the patch, in the mesh's own indices and units, and none empty.
/// `locked` is empty, or has a 1 for each of the patch's vertices that every level must keep in place.
/// `base_error` is how far the patch itself is from the mesh. Once `cancelled` is set, the result means nothing.
[[nodiscard]] std::vector<DetailLevel> level_chain(const Patch& patch, std::span<const std::uint8_t> locked,
                                                   float base_error, const std::atomic<bool>& cancelled);

/// Drops levels that are hardly nearer the mesh than the next coarser one, and then as many more as do not fit.
void thin_out(std::vector<DetailLevel>& levels);

}  // namespace myriad::geometry
