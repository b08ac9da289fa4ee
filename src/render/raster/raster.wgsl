// Draws a range of primitives. A thread takes a small one alone; a large one is queued by tile, for a team of threads.
// There are no 64-bit atomics, so it runs twice: for each sample's nearest depth, and then, over what came nearest at
// some time, for the highest number that has that depth. It is one kernel, so that all its uses round alike.
#options MASKED MULTISAMPLED OBJECT_EFFECTS POINTS SECTIONS SHADOW_MAP
#include depth.wgsl
#include primitives.wgsl
#include interpolate_corners.wgsl

@group(1) @binding(8) var<storage, read_write> samples: array<atomic<u32>>;
@group(1) @binding(9) var<storage, read_write> scratch: array<atomic<u32>>;

const NO_TILE = 0xffffffffu;
// Rows, columns and covered pixels, together.
const MOST_FOR_A_THREAD = 48.0;
const QUAD_WIDTH = 4.0 / f32(SAMPLES);
const TEAM_COLUMNS = select(4u, 8u, SAMPLES > 1u);
// How far samples lie from a pixel's centre.
const SAMPLE_REACH = select(0.0, 0.375, SAMPLES > 1u);

fn finds_winners() -> bool {
#if SHADOW_MAP
  return false;
#else
  return (turn & 1u) != 0u;
#endif
}

// Four samples that lie side by side in memory: a pixel's, or with one sample a pixel, those of four pixels.
struct Quad {
  first: u32,
  x: vec4f,
  y: vec4f,
  depth: vec4f,
  covered: vec4<bool>,
}

// Returns whether the primitive is the nearest so far in any.
fn put(primitive: Primitive, shape: Triangle, number: u32, quad: Quad) -> bool {
  let bits = bitcast<vec4u>(max(quad.depth, vec4f(1e-37)));  // 0 is empty
  // All four are read before any is used, so that their waits overlap.
  var nearest = vec4u(0xffffffffu);
  if (quad.covered.x) { nearest.x = atomicLoad(&samples[quad.first]); }
  if (quad.covered.y) { nearest.y = atomicLoad(&samples[quad.first + 1u]); }
  if (quad.covered.z) { nearest.z = atomicLoad(&samples[quad.first + 2u]); }
  if (quad.covered.w) { nearest.w = atomicLoad(&samples[quad.first + 3u]); }
  var wins = bits >= nearest;
#if MASKED SECTIONS OBJECT_EFFECTS
  for (var left = dot(vec4u(wins), vec4u(1u, 2u, 4u, 8u)); left != 0u; left &= left - 1u) {
    let own = vec4u(firstTrailingBit(left)) == vec4u(0u, 1u, 2u, 3u);
    let point = vec2f(dot(vec4f(own), quad.x), dot(vec4f(own), quad.y));
    wins &= !(own & vec4<bool>(has_hole_at(varyings_at(primitive, shape, point, select(1.0, 0.5, SAMPLES > 1u)))));
  }
#endif
  let first = quad.first + select(0u, places.first_winner, finds_winners());
  let values = select(bits, vec4u(number + 1u), finds_winners());
  if (wins.x) { atomicMax(&samples[first], values.x); }
  if (wins.y) { atomicMax(&samples[first + 1u], values.y); }
  if (wins.z) { atomicMax(&samples[first + 2u], values.z); }
  if (wins.w) { atomicMax(&samples[first + 3u], values.w); }
  return any(wins);
}

#if POINTS
// A square one pixel wide.
fn draw(number: u32, tile: u32, lane: u32) -> bool {
  let primitive = primitive_of(number);
  let corner = snapped_point(primitive.a.clip);
  var won = false;
  for (var index = 0u; index < SAMPLES; index++) {
    let pixel = ceil(corner.xy - 0.5 - vec2f(QUAD_X[index], QUAD_Y[index]));
    let shows = primitive.a.clip.w > 0.0 && corner.z >= 0.0 && corner.z <= 1.0 && all(pixel >= vec2f(0.0)) && all(pixel < vec2f(frame.viewport.zw));
    let place = (u32(pixel.y) * frame.viewport.z + u32(pixel.x)) * SAMPLES + index;
    let quad = Quad(place, vec4f(pixel.x), vec4f(pixel.y), vec4f(corner.z), vec4(shows, false, false, false));
    won = put(primitive, Triangle(), number, quad) || won;
  }
  return won;
}
#else
// The edge functions, turned so that they are positive inside.
struct Edges {
  origin: vec2f,
  at_origin: vec3f,
  across: vec3f,
  down: vec3f,
}

// The least and the greatest x at which the triangle may come within `reach` of the line at `y`.
fn span_at(edges: Edges, y: f32, reach: f32) -> vec2f {
  let room = edges.at_origin + (y - edges.origin.y) * edges.down + (reach + 0.1) * (abs(edges.across) + abs(edges.down));
  let x = edges.origin.x - room / edges.across;
  let low = select(vec3f(-HUGE), x, edges.across > vec3f(0.0));
  let high = select(select(vec3f(HUGE), x, edges.across < vec3f(0.0)), vec3f(-HUGE), (edges.across == vec3f(0.0)) & (room < vec3f(0.0)));
  return vec2f(max(low.x, max(low.y, low.z)), min(high.x, min(high.y, high.z)));
}

// The first tile in a row of them, and the end.
fn tiles_in_row(edges: Edges, row: u32, first: vec2f, last: vec2f) -> vec2u {
  let side = f32(RASTER_TILE);
  let span = span_at(edges, (f32(row) + 0.5) * side, 0.5 * side) / side - 0.5;
  let low = clamp(ceil(span.x), floor(first.x / side), 1024.0);
  return vec2u(vec2f(low, max(low, min(floor(span.y), floor(last.x / side)) + 1.0)));
}

// Returns false if the queue has no room for all its tiles.
fn enqueue(edges: Edges, number: u32, first: vec2f, last: vec2f) -> bool {
  let rows = vec2u(vec2f(first.y, last.y)) / RASTER_TILE;
  var count = 0u;
  for (var row = rows.x; row <= rows.y; row++) {
    let tiles = tiles_in_row(edges, row, first, last);
    count += tiles.y - tiles.x;
  }
  // The last quarter is kept for the triangles that would take a lone thread longest.
  var place = places.queue_size;
  if (count > 0u && atomicLoad(&scratch[SCRATCH_WORD_QUEUED]) < select(places.queue_size / 4u * 3u, places.queue_size, count > 4u)) {
    place = atomicAdd(&scratch[SCRATCH_WORD_QUEUED], count);
  }
  let fits = count == 0u || place + count <= places.queue_size;
  for (var row = rows.x; row <= rows.y; row++) {
    let tiles = tiles_in_row(edges, row, first, last);
    for (var column = tiles.x; column < tiles.y && place < places.queue_size; column++) {
      atomicStore(&scratch[places.first_queued + 2u * place], number);
      atomicStore(&scratch[places.first_queued + 2u * place + 1u], (row << 16u) | column);
      place++;
    }
  }
  if (!fits) {
    atomicStore(&scratch[SCRATCH_WORD_OVERFLOWED], 1u);
    atomicStore(&scratch[SCRATCH_WORD_OUTGROWN], places.queue_size);
  }
  return fits;
}

fn least(values: vec3f) -> f32 {
  return min(values.x, min(values.y, values.z));
}

// Whether points are on an edge's inner side, from its function's two products. The triangle across the edge has the
// same two the other way round, so comparing them leaves no pinhole, however they round.
fn are_inside(more: vec4f, less: vec4f, owns_edge: bool) -> vec4<bool> {
  return (more > less) | ((more == less) & vec4(owns_edge));
}

fn draw(number: u32, tile: u32, lane: u32) -> bool {
  let primitive = primitive_of(number);
  let shape = triangle_of(primitive.a.clip, primitive.b.clip, primitive.c.clip);
  let size = vec2f(frame.viewport.zw);
  var first = vec2f(0.0);
  var last = size - 1.0;
  if (shape.snapped) {
    first = max(first, ceil(vec2f(least(shape.x), least(shape.y)) - (0.5 + SAMPLE_REACH)));
    last = min(last, floor(-vec2f(least(-shape.x), least(-shape.y)) - (0.5 - SAMPLE_REACH)));
  } else if (all(shape.x < vec3f(0.0)) || all(shape.y < vec3f(0.0)) || all(shape.x > size.x * shape.h) ||
             all(shape.y > size.y * shape.h) || all(shape.z > shape.h)) {
    return false;
  }
  let area = signed_area(shape);
  if (any(first > last) || !(abs(area) > 0.0) || (primitive.route & select(ROUTE_CULLS_ANTICLOCKWISE, ROUTE_CULLS_CLOCKWISE, area > 0.0)) != 0u) {
    return false;
  }
  let side = sign(area);
  let slopes = edge_slopes(shape) * side;
  var stride = vec2f(QUAD_WIDTH, 1.0);
  var offset = vec2f(0.0);
  if (tile != NO_TILE) {
    let corner = vec2f(vec2u(tile & 0xffffu, tile >> 16u) * RASTER_TILE);
    first = max(first, corner);
    last = min(last, corner + f32(RASTER_TILE - 1u));
    offset = vec2f(vec2u(lane % TEAM_COLUMNS, lane / TEAM_COLUMNS)) * stride;
    stride *= vec2f(vec2u(TEAM_COLUMNS, RASTER_TEAM / TEAM_COLUMNS));
  }
  let edges = Edges(first, edges_at(shape, first) * side, slopes[0], slopes[1]);
  if (tile == NO_TILE && (!shape.snapped || (last.x - first.x) + (last.y - first.y) + 0.5 * abs(area) > MOST_FOR_A_THREAD)) {
    if (finds_winners()) {
      if (atomicLoad(&scratch[SCRATCH_WORD_OVERFLOWED]) == 0u) {
        return false;
      }
    } else if (enqueue(edges, number, first, last)) {
      return false;
    }
  }

  // The top-left rule.
  let owned = (slopes[0] > vec3f(0.0)) | ((slopes[0] == vec3f(0.0)) & (slopes[1] > vec3f(0.0)));
  // From the first corner's depth, so that a triangle that faces a parallel camera has exactly one.
  let base = select(0.0, shape.z.x, shape.snapped);
  let rises = (shape.z - base) / abs(area);
  var bias = 0.0;
#if SHADOW_MAP
  bias = 0.5 * max(abs(dot(slopes[0], rises)), abs(dot(slopes[1], rises)));
#endif
  // Mirrored, if need be, so that it winds clockwise.
  let turned_x = shape.x * side;
  let turned_h = shape.h * side;
  var won = false;
  for (var y = first.y + offset.y; y <= last.y; y += stride.y) {
    var span = vec2f(first.x, last.x);
    if (last.x - first.x >= 2.0 * stride.x) {
      let crossed = span_at(edges, y + 0.5, SAMPLE_REACH) - 0.5;
      span = vec2f(clamp(ceil(crossed.x), first.x, size.x), min(last.x, crossed.y));
    }
    let ys = y + QUAD_Y;
    let down = mat3x4f(shape.y.x - ys * shape.h.x, shape.y.y - ys * shape.h.y, shape.y.z - ys * shape.h.z);
    for (var x = span.x + offset.x; x <= span.y; x += stride.x) {
      let xs = x + QUAD_X;
      let across = mat3x4f(turned_x.x - xs * turned_h.x, turned_x.y - xs * turned_h.y, turned_x.z - xs * turned_h.z);
      let more = mat3x4f(across[1] * down[2], across[2] * down[0], across[0] * down[1]);
      let less = mat3x4f(across[2] * down[1], across[0] * down[2], across[1] * down[0]);
      let inside = are_inside(more[0], less[0], owned.x) & are_inside(more[1], less[1], owned.y) &
                   are_inside(more[2], less[2], owned.z) & (xs < vec4f(last.x + 1.0));
      if (any(inside)) {
        let depth = base + (more - less) * rises;
        let covered = inside & (depth == saturate(depth));
        won = put(primitive, shape, number, Quad((u32(y) * frame.viewport.z + u32(x)) * SAMPLES, xs, ys, depth - bias, covered)) || won;
      }
    }
  }
  return won;
}
#endif

fn mark_word(number: u32) -> u32 {
  return places.first_mark + number / RASTER_PLANE * RASTER_COLUMNS + number % RASTER_COLUMNS;
}

@compute @workgroup_size(RASTER_GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let range = range_at(turn / 4u);
  let by_tile = (turn & 2u) != 0u;
  let queue_range = SCRATCH_WORD_QUEUE_RANGES + 2u * (turn / 4u);
  // What is left for this thread: places in the queue, or bits that each stand for a number.
  var next = range.x + id.y * RASTER_RUN * RASTER_COLUMNS + id.x;
  var end = 0u;
  var bits = (1u << RASTER_RUN) - 1u;
  if (by_tile) {
    next = atomicLoad(&scratch[queue_range]) + id.x / RASTER_TEAM;
    end = min(atomicLoad(&scratch[select(SCRATCH_WORD_QUEUED, queue_range + 1u, finds_winners())]), places.queue_size);
    bits = 0u;
    if (id.x == 0u && !finds_winners()) {
      atomicStore(&scratch[queue_range + 1u], end);
      atomicStore(&scratch[SCRATCH_WORD_QUEUED_BEFORE], end);
    }
  } else if (finds_winners()) {
    let plane = range.x / RASTER_PLANE + id.y;
    next = plane * RASTER_PLANE + (range.x + id.x) % RASTER_COLUMNS;
    bits = 0xffffffffu;  // past the last plane, all count as marked
    if (plane < places.planes) {
      bits = atomicLoad(&scratch[mark_word(next)]);
    }
  } else if (id.x + id.y == 0u) {
    atomicStore(&scratch[queue_range], atomicLoad(&scratch[SCRATCH_WORD_QUEUED_BEFORE]));
  }

  while (bits != 0u || next < end) {
    var number = next + firstTrailingBit(bits) * RASTER_COLUMNS;
    var tile = NO_TILE;
    bits &= bits - 1u;
    if (by_tile) {
      number = atomicLoad(&scratch[places.first_queued + 2u * next]);
      tile = atomicLoad(&scratch[places.first_queued + 2u * next + 1u]);
      next += range.z;
    }
    if (number < range.x || number >= range.y) {
      continue;
    }
    if (draw(number, tile, id.x % RASTER_TEAM)) {
#if !SHADOW_MAP
      if (turn % 4u == 0u && number / RASTER_PLANE < places.planes) {
        atomicOr(&scratch[mark_word(number)], 1u << (number / RASTER_COLUMNS % 32u));
      }
#endif
    }
  }
}
