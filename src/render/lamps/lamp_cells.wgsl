#include lamp_clusters.cpp

struct LampClusters {
  slicing: vec4f,  // takes a position in eye space to a depth that is 1 where the first slice begins
  slices_per_octave: f32,
  tiles_per_pixel: f32,
  columns: u32,
  // For each cell, the first and the end place of its list. Then the list of all lamps, and then the cells' lists.
  words: array<u32>,
}

fn lamp_cell_word(tile: vec2u, slice: u32, columns: u32) -> u32 {
  return 2u * ((tile.y * columns + tile.x) * CELLS_SLICES + slice);
}

// No lamp reaches before the first slice or past the last, so any slice will do there.
fn lamp_slice(depth: f32, slices_per_octave: f32) -> f32 {
  return min(log2(max(depth, 1.0)) * slices_per_octave, f32(CELLS_SLICES - 1u));
}
