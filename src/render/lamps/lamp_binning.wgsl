// Lists the lamps of each cell, in three kernels. `measure` finds the depths that lamps reach, `mark` sets a lamp's bit
// in each block of cells that it may touch, and `fill` tests a block's lamps against each of its cells.
// Walking bits keeps lamps in order with no sort. The work grows with the lamps that are near a cell, not with all.
#include frame.wgsl
#include lamp.wgsl
#include lamp_cells.wgsl

// Grid in lamp_clusters.cpp. Its coordinates are (tile * w, depth), where w = w_terms.x * depth + w_terms.y.
struct Grid {
  grid_from_eye: mat4x4f,
  eye_from_grid: mat4x4f,
  planes: array<vec4f, 6>,
  w_terms: vec2f,
  tiles: vec2u,
  blocks: vec2u,
  first_lamp: u32,
  lamp_count: u32,
  tiles_per_pixel: f32,
  summary_words: u32,  // a block's mask starts with a bit for each of its further words that is not 0
  block_words: u32,
  all_lamps: u32,  // the place of the list of all lamps
}

// Where a lamp shines, in eye space.
struct Reach {
  centre: vec3f,
  radius: f32,  // 0 if it is out of view
  axis: vec3f,
  cosine: f32,  // below 0 if it is no convex cone
}

struct Totals {
  listed: atomic<u32>,  // counts the places that did not fit too
  nearest: atomic<u32>,  // with its bits inverted
  farthest: atomic<u32>,
  seen: atomic<u32>,
  octaves: atomic<i32>,  // the sum of the radii's logarithms
}

@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage> lamps: array<Lamp>;
@group(0) @binding(3) var<storage, read_write> reaches: array<Reach>;
@group(0) @binding(4) var<storage, read_write> totals: Totals;
#if FILL
@group(0) @binding(5) var<storage, read_write> masks: array<u32>;
#else
@group(0) @binding(5) var<storage, read_write> masks: array<atomic<u32>>;
#endif
@group(0) @binding(6) var<storage, read_write> clusters: LampClusters;

const BLOCK = vec3u(8u, 8u, 4u);
const SLICE_MARGIN = 0.02;

fn grid_row(row: u32) -> vec4f {
  return transpose(grid.grid_from_eye)[row];
}

fn block_mask(block: vec3u) -> u32 {
  return ((block.z * grid.blocks.y + block.y) * grid.blocks.x + block.x) * grid.block_words;
}

#if !FILL
// Bits that sort as the floats do.
fn sortable(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn from_sortable(bits: u32) -> f32 {
  return bitcast<f32>(select(~bits, bits & 0x7fffffffu, bits >= 0x80000000u));
}

@compute @workgroup_size(256)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= grid.lamp_count) {
    return;
  }
  let lamp = lamps[grid.first_lamp + id.x];
  let centre = eye_from_world(lamp.position_high, lamp.position_low);
  var radius = inverseSqrt(max(inverse_range_squared(lamp.inverse_range_squared), 1e-30)) * 1.001 + length(centre) * 1e-5;
  for (var plane = 0; plane < 6; plane++) {
    radius = select(0.0, radius, dot(grid.planes[plane], vec4f(centre, 1.0)) > -radius);
  }
  let cosine = select(-1.0, -lamp.cone_offset / lamp.cone_scale - 1e-5, lamp.cone_scale > 0.0);
  reaches[id.x] = Reach(centre, radius, -lamp.toward_light, cosine);
  if (radius > 0.0) {
    let depth = dot(grid_row(2u), vec4f(centre, 1.0));
    atomicMax(&totals.nearest, ~sortable(depth - radius));
    atomicMax(&totals.farthest, sortable(depth + radius));
    atomicAdd(&totals.seen, 1u);
    atomicAdd(&totals.octaves, i32(round(log2(radius))));
  }
}

struct Slicing {
  plane: vec4f,
  per_octave: f32,
}

// Slices span the depths that lamps reach. They are even for a few lamps' radii, and then grow as tiles do.
fn fit_slices() -> Slicing {
  let seen = atomicLoad(&totals.seen);
  if (seen == 0u) {
    return Slicing(vec4f(0.0, 0.0, 1.0, 0.0), 1.0);
  }
  var nearest = from_sortable(~atomicLoad(&totals.nearest));
  let farthest = from_sortable(atomicLoad(&totals.farthest));
  var even = 4.0 * (farthest - nearest);
  if (grid.w_terms.x > 0.0) {
    nearest = max(nearest, 0.0);
    even = nearest + 4.0 * exp2(f32(atomicLoad(&totals.octaves)) / f32(seen));
  }
  let plane = (grid_row(2u) + vec4f(0.0, 0.0, 0.0, even - nearest)) / even;
  return Slicing(plane, f32(LAMP_SLICES) / log2(1.0 + max((farthest - nearest) / even, 0.05)));
}

// The first and the end block along an axis of the picture that a sphere touches.
fn touched_blocks(reach: Reach, axis: u32) -> vec2u {
  let w_row = grid_row(2u) * grid.w_terms.x + vec4f(0.0, 0.0, 0.0, grid.w_terms.y);
  let centre = vec4f(reach.centre, 1.0);
  var touched = vec2u(grid.blocks[axis], 0u);
  for (var block = 0u; block < grid.blocks[axis]; block++) {
    let low = grid_row(axis) - w_row * (f32(block * BLOCK.x) - grid.tiles_per_pixel);
    let high = w_row * (f32((block + 1u) * BLOCK.x) + grid.tiles_per_pixel) - grid_row(axis);
    if (dot(low, centre) >= -reach.radius * length(low.xyz) && dot(high, centre) >= -reach.radius * length(high.xyz)) {
      touched = vec2u(min(touched.x, block), block + 1u);
    }
  }
  return touched;
}

@compute @workgroup_size(256)
fn mark(@builtin(global_invocation_id) id: vec3u) {
  let lamp = id.x;
  if (lamp >= grid.lamp_count) {
    return;
  }
  let slicing = fit_slices();
  if (lamp == 0u) {
    clusters.slicing = slicing.plane;
    clusters.slices_per_octave = slicing.per_octave;
    clusters.tiles_per_pixel = grid.tiles_per_pixel;
    clusters.columns = grid.tiles.x;
  }
  clusters.words[grid.all_lamps + lamp] = grid.first_lamp + lamp;
  let reach = reaches[lamp];
  if (reach.radius == 0.0) {
    return;
  }
  let depth = dot(slicing.plane, vec4f(reach.centre, 1.0));
  let extent = reach.radius * length(slicing.plane.xyz);
  let first = u32(max(lamp_slice(depth - extent, slicing.per_octave) - SLICE_MARGIN, 0.0)) / BLOCK.z;
  let last = u32(lamp_slice(depth + extent, slicing.per_octave) + SLICE_MARGIN) / BLOCK.z;
  let columns = touched_blocks(reach, 0u);
  let rows = touched_blocks(reach, 1u);
  let word = lamp / 32u;
  for (var z = first; z <= last; z++) {
    for (var y = rows.x; y < rows.y; y++) {
      for (var x = columns.x; x < columns.y; x++) {
        let mask = block_mask(vec3u(x, y, z));
        atomicOr(&masks[mask + word / 32u], 1u << (word % 32u));
        atomicOr(&masks[mask + grid.summary_words + word], 1u << (lamp % 32u));
      }
    }
  }
}
#else
// A slanted box around a cell: its centre, and half of each edge.
struct Cell {
  centre: vec3f,
  across: vec3f,
  down: vec3f,
  deep: vec3f,
}

fn cell_at(tile: vec2u, slice: u32) -> Cell {
  let sliced = exp2((f32(slice) + vec2f(-SLICE_MARGIN, 1.0 + SLICE_MARGIN)) / clusters.slices_per_octave);
  let depths = (sliced - clusters.slicing.w) / length(clusters.slicing.xyz) + grid_row(2u).w;
  let w = depths * grid.w_terms.x + grid.w_terms.y;
  let middle = vec2f(tile) + 0.5;
  let near = (grid.eye_from_grid * vec4f(middle * w.x, depths.x, 1.0)).xyz;
  let far = (grid.eye_from_grid * vec4f(middle * w.y, depths.y, 1.0)).xyz;
  let half_width = (0.5 + grid.tiles_per_pixel) * w.y;  // a pixel more, for lines, samples and jitter
  return Cell(0.5 * (near + far), grid.eye_from_grid[0].xyz * half_width, grid.eye_from_grid[1].xyz * half_width,
              0.5 * (far - near));
}

// How far the cell extends from its centre along a direction.
fn cell_extent(cell: Cell, direction: vec3f) -> f32 {
  return abs(dot(direction, cell.across)) + abs(dot(direction, cell.down)) + abs(dot(direction, cell.deep));
}

// Whether none of the planes that best part the two does so.
fn touches(cell: Cell, reach: Reach) -> bool {
  let offset = cell.centre - reach.centre;
  let forward = grid_row(2u).xyz;
  let along = clamp(dot(offset, cell.deep) / max(dot(cell.deep, cell.deep), 1e-30), -1.0, 1.0);
  let gap = offset - cell.deep * along;  // to the nearest point of the cell's axis
  let toward = gap * inverseSqrt(max(dot(gap, gap), 1e-30));
  if (dot(toward, offset) - cell_extent(cell, toward) > reach.radius ||
      abs(dot(forward, offset)) - abs(dot(forward, cell.deep)) > reach.radius) {
    return false;
  }
  if (reach.cosine < 0.0) {
    return true;
  }
  let sideways = cross(cross(reach.axis, offset), reach.axis);
  let outward = sideways * (reach.cosine * inverseSqrt(max(dot(sideways, sideways), 1e-30))) -
                reach.axis * sqrt(1.0 - reach.cosine * reach.cosine);
  return dot(outward, offset) <= cell_extent(cell, outward) && -dot(reach.axis, offset) <= cell_extent(cell, reach.axis);
}

// Counts the lamps that touch the cell, and writes the first `room` of them from `place` on.
fn gather(cell: Cell, mask: u32, place: u32, room: u32) -> u32 {
  var count = 0u;
  for (var summary = 0u; summary < grid.summary_words; summary++) {
    for (var words = masks[mask + summary]; words != 0u; words &= words - 1u) {
      let word = summary * 32u + firstTrailingBit(words);
      for (var bits = masks[mask + grid.summary_words + word]; bits != 0u; bits &= bits - 1u) {
        let lamp = word * 32u + firstTrailingBit(bits);
        if (touches(cell, reaches[lamp])) {
          if (count < room) {
            clusters.words[place + count] = grid.first_lamp + lamp;
          }
          count++;
        }
      }
    }
  }
  return count;
}

// So that `totals.listed` cannot wrap.
const LONGEST_LIST = 16384u;

@compute @workgroup_size(8, 8, 4)
fn fill(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u) {
  let block = vec3u(group.x % grid.blocks.x, group.x / grid.blocks.x, group.y);
  let at = block * BLOCK + lane;
  if (any(at.xy >= grid.tiles)) {
    return;
  }
  let cell = cell_at(at.xy, at.z);
  let mask = block_mask(block);
  let count = gather(cell, mask, 0u, 0u);
  var list = vec2u(0u);
  if (count > 0u) {
    list = grid.all_lamps + vec2u(0u, grid.lamp_count);
    if (count < min(grid.lamp_count, LONGEST_LIST)) {
      let place = list.y + atomicAdd(&totals.listed, count);
      if (place + count <= arrayLength(&clusters.words)) {
        list = place + vec2u(0u, min(gather(cell, mask, place, count), count));
      }
    }
  }
  let word = lamp_cell_word(at.xy, at.z, grid.tiles.x);
  clusters.words[word] = list.x;
  clusters.words[word + 1u] = list.y;
}
#endif
