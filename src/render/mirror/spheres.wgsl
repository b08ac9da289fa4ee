// Each object has a sphere around it in 32 bits: the cell of its centre in a grid of 512 a side over its chunk's bounds,
// and its radius in half octaves. A slot that draws nothing has 0.
#include object_rows.hpp

struct Grid {
  cell: vec3f,
  span: f32,  // the largest radius
}

fn grid_of(chunk: ChunkBounds) -> Grid {
  let size = max(chunk.high - chunk.low, vec3f(1e-30));
  return Grid(size / 512.0, size.x + size.y + size.z);
}

fn pack_sphere(center: vec3f, reach: vec3f, chunk: ChunkBounds) -> u32 {
  let grid = grid_of(chunk);
  let cell = vec3u(clamp((center - chunk.low) / grid.cell, vec3f(0.0), vec3f(511.0)));
  let radius = clamp(u32(32.01 + 2.0 * log2(max(length(reach / grid.span), 4e-5))), 1u, 31u);
  return cell.x | (cell.y << 9u) | (cell.z << 18u) | (radius << 27u);
}

// Of four spheres: a row for each, that ends in 1.
fn cells_of(packed: vec4u) -> mat4x4f {
  return mat4x4f(vec4f(packed & vec4u(511u)), vec4f((packed >> vec4u(9u)) & vec4u(511u)),
                 vec4f((packed >> vec4u(18u)) & vec4u(511u)), vec4f(1.0));
}

fn radii_of(packed: vec4u, grid: Grid) -> vec4f {
  return grid.span * exp2(0.5 * vec4f(packed >> vec4u(27u)) - 15.5);
}
