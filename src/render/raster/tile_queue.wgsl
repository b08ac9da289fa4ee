// Queues a large triangle for teams of threads: once for each tile that it touches, or once if it is no larger than one.
#options SHADOW_MAP

// A tile is its row, this bit and its column. One thread queues a huge triangle, and takes long over small tiles.
const DOUBLE_TILE = 0x8000u;
const HUGE_AREA = 65536.0;

fn side_of(tile: u32) -> f32 {
  return f32(RASTER_TILE) * select(1.0, 2.0, (tile & DOUBLE_TILE) != 0u);
}

fn corner_of(tile: u32) -> vec2f {
  return vec2f(vec2u(tile % DOUBLE_TILE, tile >> 16u)) * side_of(tile);
}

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
fn tiles_in_row(edges: Edges, row: u32, side: f32, first: vec2f, last: vec2f) -> vec2u {
  let span = span_at(edges, (f32(row) + 0.5) * side, 0.5 * side) / side - 0.5;
  let low = clamp(ceil(span.x), floor(first.x / side), 1024.0);
  return vec2u(vec2f(low, max(low, min(floor(span.y), floor(last.x / side)) + 1.0)));
}

// Returns false if the queue has no room for all its tiles.
fn enqueue(shape: Triangle, number: u32, area: f32, first: vec2f, last: vec2f) -> bool {
  let slopes = edge_slopes(shape) * sign(area);
  let edges = Edges(first, edges_at(shape, first) * sign(area), slopes[0], slopes[1]);
  var kind = 0u;
#if SHADOW_MAP
  // Not for a camera, whose second run waits for each read, and so would take longer over large tiles.
  kind = select(0u, DOUBLE_TILE, !shape.snapped || abs(area) > 2.0 * HUGE_AREA);
#endif
  let is_whole = all(last - first < vec2f(f32(RASTER_TILE)));
  let rows = select(vec2u(vec2f(first.y, last.y) / side_of(kind)), vec2u(1u, 0u), is_whole);
  var count = u32(is_whole);
  for (var row = rows.x; row <= rows.y; row++) {
    let tiles = tiles_in_row(edges, row, side_of(kind), first, last);
    count += tiles.y - tiles.x;
  }
  // The last quarter is kept for the triangles that would take a lone thread longest.
  var place = places.queue_size;
  if (count > 0u && atomicLoad(&scratch[SCRATCH_WORD_QUEUED]) < select(places.queue_size / 4u * 3u, places.queue_size, count > 4u)) {
    place = atomicAdd(&scratch[SCRATCH_WORD_QUEUED], count);
  }
  let fits = count == 0u || place + count <= places.queue_size;
  if (is_whole) {
    store_entry(place, number, NO_TILE);
  }
  for (var row = rows.x; row <= rows.y; row++) {
    let tiles = tiles_in_row(edges, row, side_of(kind), first, last);
    for (var column = tiles.x; column < tiles.y; column++) {
      store_entry(place, number, (row << 16u) | kind | column);
      place++;
    }
  }
  if (!fits) {
    note_overflow();
  }
  return fits;
}
