// Finds the lamps that may reach a fragment, in the lists that lamp_binning.wgsl makes.
#include frame.wgsl
#include lamp_cells.wgsl

@group(0) @binding(9) var<storage> lamp_clusters: LampClusters;

// A range of places, first and end. `pixel` is in the target, and `position` in eye space.
fn lamps_near(pixel: vec2f, position: vec3f) -> vec2u {
  let tile = vec2u((pixel - vec2f(frame.viewport.xy)) * lamp_clusters.tiles_per_pixel);
  let slice = lamp_slice(dot(lamp_clusters.slicing, vec4f(position, 1.0)), lamp_clusters.slices_per_octave);
  let word = lamp_cell_word(tile, u32(slice), lamp_clusters.columns);
  return vec2u(lamp_clusters.words[word], lamp_clusters.words[word + 1u]);
}

// A row of the lamps. Rows rise with places.
fn lamp_at(place: u32) -> u32 {
  return lamp_clusters.words[place];
}
