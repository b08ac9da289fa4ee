#include "render/shadows/lamp_tiles.hpp"

namespace myriad::render {

std::vector<std::uint32_t> share_cells(std::span<const std::uint32_t> maps, const ShadowSettings& settings) {
  constexpr std::uint32_t fewest_texels = 64;  // or a map would be mostly border
  const std::uint32_t least = tile_area(0, 1, settings.map_size).width >= fewest_texels ? 1 : cells_in_a_full_map;
  std::vector<std::uint32_t> cells(maps.size(), 0);
  std::uint32_t left = settings.lamp_maps * cells_in_a_full_map;
  const auto grow = [&](std::uint32_t from, std::uint32_t to) {
    for (std::size_t light = 0; light < maps.size(); ++light) {
      if (const std::uint32_t cost = maps[light] * (to - from); cells[light] == from && cost <= left) {
        cells[light] = to;
        left -= cost;
      }
    }
  };
  grow(0, least);
  grow(least, cells_in_a_full_map);
  return cells;
}

Rect tile_area(std::uint32_t first_cell, std::uint32_t cells, std::uint32_t side) {
  const auto start = [&](std::uint32_t bits) { return ((bits & 1U) | ((bits >> 1U) & 2U)) * side / 4; };
  const std::uint32_t width = cells == cells_in_a_full_map ? side / 2 : side / 4;
  return {start(first_cell), start(first_cell >> 1U), width, width};
}

}  // namespace myriad::render
