// Draws a range of primitives. A thread takes a small one alone; a large one is queued by tile, for a team of threads.
// There are no 64-bit atomics, so it runs twice: for each sample's nearest depth, and then, over what came nearest at
// some time, for the highest number that has that depth. It is one kernel, so that all its uses round alike.
// Blended parts need only the first run.
#options CURVED FRAGMENTS POINTS SHADOW_MAP
#include depth.wgsl
#include primitives.wgsl
#include interpolate_corners.wgsl
#include put_samples.wgsl

@group(1) @binding(9) var<storage, read_write> scratch: array<atomic<u32>>;

const NO_TILE = 0xffffffffu;

fn store_entry(place: u32, number: u32, tile: u32) {
  if (place < places.queue_size) {
    atomicStore(&scratch[places.first_queued + 2u * place], number);
    atomicStore(&scratch[places.first_queued + 2u * place + 1u], tile);
  }
}

fn note_overflow() {
  atomicStore(&scratch[SCRATCH_WORD_OVERFLOWED], 1u);
  atomicStore(&scratch[SCRATCH_WORD_OUTGROWN], places.queue_size);
}

#if CURVED
#include cover_rays.wgsl
#endif
#if POINTS
// A square one pixel wide.
fn draw(number: u32, in_team: bool, tile: u32, lane: u32) -> bool {
  let primitive = primitive_of(number);
  let corner = snapped_point(primitive.a.clip);
  var won = false;
  for (var index = 0u; index < SAMPLES; index++) {
    let pixel = ceil(corner.xy - 0.5 - vec2f(QUAD_X[index], QUAD_Y[index]));
    let shows = primitive.a.clip.w > 0.0 && all(pixel >= vec2f(0.0)) && all(pixel < vec2f(frame.viewport.zw));
    let word = (whole(pixel.y) * frame.viewport.z + whole(pixel.x)) * SAMPLES + index;
    let quad = Quad(word, 0u, vec4f(pixel.x), vec4f(pixel.y), vec4f(corner.z), vec4(shows, false, false, false));
    won |= put(primitive, Triangle(), number, quad, vec2f(0.0), true);
  }
  return won;
}
#endif
#if CURVED POINTS
#else
#include cover.wgsl
#include tile_queue.wgsl

// How far samples lie from a pixel's centre.
const SAMPLE_REACH = select(0.0, 0.375, SAMPLES > 1u);

fn draw(number: u32, in_team: bool, tile: u32, lane: u32) -> bool {
  let primitive = primitive_of(number);
  let shape = triangle_of(primitive.a.clip, primitive.b.clip, primitive.c.clip);
  let size = vec2f(frame.viewport.zw);
  let low = vec2f(least(shape.x), least(shape.y));
  let high = -vec2f(least(-shape.x), least(-shape.y));
  var first = vec2f(0.0);
  var last = size - 1.0;
  if (shape.snapped) {
    first = max(first, ceil(low - (0.5 + SAMPLE_REACH)));
    last = min(last, floor(high - (0.5 - SAMPLE_REACH)));
  } else if (any(high < vec2f(0.0)) || all(shape.x > size.x * shape.h) || all(shape.y > size.y * shape.h) || all(shape.z > shape.h)) {
    return false;
  }
  let area = signed_area(shape);
  if (any(first > last) || !(abs(area) > 0.0) || (primitive.route & select(ROUTE_CULLS_ANTICLOCKWISE, ROUTE_CULLS_CLOCKWISE, area > 0.0)) != 0u) {
    return false;
  }
  // With few triangles most threads are idle, and the slowest one sets the time.
  let range = range_at(turn / 4u);
  if (shape.snapped && all(high - low <= vec2f(select(SMALL, 6.0, range.y - range.x < 2u * RASTER_COLUMNS)))) {
    return cover_small(primitive, shape, number, area, first, last);
  }
  if (tile != NO_TILE) {
    first = max(first, corner_of(tile));
    last = min(last, corner_of(tile) + side_of(tile) - 1.0);
  } else if (!in_team) {
    if (finds_winners()) {
      if (atomicLoad(&scratch[SCRATCH_WORD_OVERFLOWED]) == 0u) {
        return false;
      }
    } else if (enqueue(shape, number, area, first, last)) {
      return false;
    }
  }
  return cover_columns(primitive, shape, number, area, first, last, select(0u, lane, in_team), select(1u, RASTER_TEAM, in_team));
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
#if FRAGMENTS
  if (!has_room_for(range.y)) {
    return;
  }
#endif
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
    if (draw(number, by_tile, tile, id.x % RASTER_TEAM)) {
#if !SHADOW_MAP
      if (turn % 4u == 0u && number / RASTER_PLANE < places.planes) {
        atomicOr(&scratch[mark_word(number)], 1u << (number / RASTER_COLUMNS % 32u));
      }
#endif
    }
  }
}
