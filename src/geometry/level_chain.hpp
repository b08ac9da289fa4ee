#pragma once

#include <atomic>
#include <functional>
#include <myriad/jobs.hpp>

#include "geometry/patch.hpp"

namespace myriad::geometry {

/// May drop levels, swell them and raise their errors.
using LevelFilter = std::function<void(std::vector<DetailLevel>&)>;

/// Ever coarser levels of the patch, in the mesh's own indices and units, and none empty.
/// `locked` is empty, or has a 1 for each of the patch's vertices that every level must keep in place.
/// `base_error` is how far the patch itself is from the mesh. `filter` comes first, as measuring errors takes most of
/// the time. Once `cancelled` is set, the result means nothing.
[[nodiscard]] std::vector<DetailLevel> level_chain(const Patch& patch, std::span<const std::uint8_t> locked,
                                                   float base_error, const LevelFilter& filter, JobRunner& jobs,
                                                   const std::atomic<bool>& cancelled);

}  // namespace myriad::geometry
