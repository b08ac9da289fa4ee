#pragma once

#include <cstdint>
#include <myriad/view.hpp>
#include <span>
#include <vector>

// How point and spot lights share the layers of the shadow texture. A layer has 16 cells, in Z order. A map of full
// size takes 4 of them, and a small one 1.
namespace myriad::render {

inline constexpr std::uint32_t cells_in_a_layer = 16;
inline constexpr std::uint32_t cells_in_a_full_map = 4;
inline constexpr std::uint32_t most_lamp_maps = 64 * cells_in_a_full_map;

/// Given how many maps each light needs, most important first: the cells of each of its maps, or 0 if it gets none.
/// As many lights as fit get small maps, and then the first get full ones.
[[nodiscard]] std::vector<std::uint32_t> share_cells(std::span<const std::uint32_t> maps,
                                                     const ShadowSettings& settings);

/// Within its layer, which is `side` texels wide.
[[nodiscard]] Rect tile_area(std::uint32_t first_cell, std::uint32_t cells, std::uint32_t side);

}  // namespace myriad::render
