// The two ways to find a triangle's samples. Both are exact along a short edge, so they leave no pinhole between them.
// Their speed is bound by comparisons and conversions, which cost two to eight times as much as products.
#options MULTISAMPLED

// Up to this many pixels across, edge functions of snapped corners are exact in floats.
const SMALL = 14.0;

// The top-left rule, from how the edge functions change across and down. They are positive inside.
fn owned_edges(across: vec3f, down: vec3f) -> vec3<bool> {
  return select(across, down, across == vec3f(0.0)) > vec3f(0.0);
}

// Tests every pixel from `first` to `last`.
fn cover_small(primitive: Primitive, shape: Triangle, number: u32, area: f32, first: vec2f, last: vec2f) -> bool {
  let side = select(-1.0, 1.0, area > 0.0);
  let x = (shape.x - (first.x + 0.5)) * side;
  let y = shape.y - (first.y + 0.5);
  let across = (y.yzx - y.zxy) * side;
  let down = x.zxy - x.yzx;
  let at_first = x.yzx * y.zxy - x.zxy * y.yzx;
  let limits = select(vec3f(1e-6), vec3f(0.0), owned_edges(across, down));
  // From the first corner's depth, so that a triangle that faces a parallel camera has exactly one.
  let rises = (shape.z.yz - shape.z.x) / abs(area);
  let change = vec2f(dot(across.yz, rises), dot(down.yz, rises));
  var won = false;
  for (var step = vec2f(0.0); step.y <= last.y - first.y;) {
    let edges = at_first + across * step.x + down * step.y;
#if MULTISAMPLED
    let at = mat3x4f(vec4f(1.0), SAMPLE_X - 0.5, SAMPLE_Y - 0.5) * transpose(mat3x3f(edges, across, down));
    let inside = (at[0] >= vec4f(limits.x)) & (at[1] >= vec4f(limits.y)) & (at[2] >= vec4f(limits.z));
#else
    let at = mat3x4f(vec4f(edges.x), vec4f(edges.y), vec4f(edges.z));
    let inside = vec4(all(edges >= limits), false, false, false);
#endif
    if (any(inside)) {
      let pixel = first + step;
      let word = (whole(pixel.y) * frame.viewport.z + whole(pixel.x)) * SAMPLES;
      let depth = shape.z.x + at[1] * rises.x + at[2] * rises.y;
      won |= put(primitive, shape, number, Quad(word, 1u, pixel.x + QUAD_X, pixel.y + QUAD_Y, depth, inside), change, true);
    }
    step = select(vec2f(step.x + 1.0, step.y), vec2f(0.0, step.y + 1.0), step.x == last.x - first.x);
  }
  return won;
}

// The first and the last of `rows` in which a column's samples are inside. `x` has the corners' distances from the column,
// mirrored if need be so that they wind clockwise, and `y` theirs from its first sample.
fn rows_inside(x: vec3f, y: vec3f, h: vec3f, owned: vec3<bool>, rows: vec2f) -> vec2f {
  let fall = x.yzx * h.zxy - x.zxy * h.yzx;
  let is_upright = fall == vec3f(0.0);
  let crossing = (x.yzx * y.zxy - x.zxy * y.yzx) / select(fall, vec3f(1.0), is_upright);
  let row = round(clamp(crossing, vec3f(rows.x), vec3f(rows.y)));
  // The sample that is nearest each edge decides. The triangle across the edge has the same two products the other way
  // round, so comparing them leaves no pinhole, however they round.
  let more = x.yzx * (y.zxy - row * h.zxy);
  let less = x.zxy * (y.yzx - row * h.yzx);
  let outside = (more < less) | ((more == less) & !owned);
  let low = select(vec3f(rows.x), row + vec3f(outside), fall < vec3f(0.0));
  let high = select(select(vec3f(rows.y), row - vec3f(outside), fall > vec3f(0.0)), vec3f(-1.0), is_upright & outside);
  return vec2f(-least(-low), least(high));
}

// Takes every `stride`th column of samples from `first` to `last`, so that a team's threads write neighbouring words.
fn cover_columns(primitive: Primitive, shape: Triangle, number: u32, area: f32, first: vec2f, last: vec2f, lane: u32, stride: u32) -> bool {
  let side = select(-1.0, 1.0, area > 0.0);
  let slopes = edge_slopes(shape) * side;
  let owned = owned_edges(slopes[0], slopes[1]);
  let base = select(0.0, shape.z.x, shape.snapped);
  let rises = (shape.z - base) / abs(area);
  let change = rises * slopes;
  let pitch = frame.viewport.z * SAMPLES;
  var won = false;
  for (var column = whole(first.x) * SAMPLES + lane; column < (whole(last.x) + 1u) * SAMPLES; column += stride) {
    let own = vec4f(vec4u(column % SAMPLES) == vec4u(0u, 1u, 2u, 3u));
    let point = vec2f(f32(column / SAMPLES) + dot(own, QUAD_X), dot(own, QUAD_Y));
    let rows = rows_inside((shape.x - point.x * shape.h) * side, shape.y - point.y * shape.h, shape.h, owned, vec2f(first.y, last.y));
    let top = base + dot(edges_at(shape, point + vec2f(0.0, rows.x)) * side, rises);
    // Neighbours keep to the same rows.
    for (var row = first.y + 4.0 * floor((rows.x - first.y) * 0.25); row <= rows.y; row += 4.0) {
      let ys = row + vec4f(0.0, 1.0, 2.0, 3.0);
      let inside = (ys >= vec4f(rows.x)) & (ys <= vec4f(rows.y));
      let quad = Quad(whole(row) * pitch + column, pitch, vec4f(point.x), ys + point.y, top + (ys - rows.x) * change.y, inside);
      won |= put(primitive, shape, number, quad, change, false);
    }
  }
  return won;
}
