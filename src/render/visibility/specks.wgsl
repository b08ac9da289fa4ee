// Whether an object is so small that it lies between the samples, and so draws nothing. Most under a pixel do.
// In these, `across` and `down` are how a shape's three axes move its picture, in pixels, and `x` and `y` how far the
// nearest of each of the four samples is from its centre. Both allow a margin for snapping and rounding.

fn ellipsoid_misses(across: vec3f, down: vec3f, x: vec4f, y: vec4f) -> bool {
  let spread = vec3f(dot(across, across), dot(down, down), dot(across, down)) * 1.04 + vec3f(0.002, 0.002, 0.0);
  return max(spread.x, spread.y) < 0.25 &&
         all(spread.y * x * x - 2.0 * spread.z * x * y + spread.x * y * y > vec4f(spread.x * spread.y - spread.z * spread.z));
}

// A box's picture has sides along each of its axes.
fn box_misses(across: vec3f, down: vec3f, x: vec4f, y: vec4f) -> bool {
  const MARGIN = 0.02;
  let reach = vec2f(dot(abs(across), vec3f(1.0)), dot(abs(down), vec3f(1.0))) + MARGIN;
  var beside = (abs(x) > vec4f(reach.x)) | (abs(y) > vec4f(reach.y));
  if (all(reach < vec2f(0.5))) {
    for (var axis = 0; axis < 3; axis++) {
      let side = vec2f(-down[axis], across[axis]);
      let width = dot(abs(side.x * across + side.y * down), vec3f(1.0)) + MARGIN * (abs(side.x) + abs(side.y));
      beside |= abs(side.x * x + side.y * y) > vec4f(width);
    }
  }
  return all(beside);
}

// `radius` is a level's, about the box's centre, or 0 if it has none.
fn misses_all_samples(box: Box, basis: mat3x3f, radius: f32) -> bool {
  if (!has_option(OPTION_SKIPS_SPECKS)) {
    return false;
  }
  let center = frame.clip_from_eye * vec4f(box.center, 1.0);
  let half_size = 0.5 * vec2f(frame.viewport.zw) * vec2f(1.0, -1.0);
  let rows = transpose(frame.clip_from_eye);
  let point = center.xy / center.w;
  let toward = dot(abs(rows[3].xyz * box.axes), vec3f(1.0));
  if (!(center.w > 2.0 * toward)) {
    return false;
  }
  let scale = half_size / (center.w - toward);
  let across = (rows[0].xyz - point.x * rows[3].xyz) * scale.x;
  let down = (rows[1].xyz - point.y * rows[3].xyz) * scale.y;
  let pixel = point * half_size + abs(half_size);
  let multisampled = frame.sample_reach > 0.0;
  var x = pixel.x - select(vec4f(0.5), SAMPLE_X, multisampled);
  var y = pixel.y - select(vec4f(0.5), SAMPLE_Y, multisampled);
  x -= round(x);
  y -= round(y);
  return box_misses(across * box.axes, down * box.axes, x, y) ||
         (radius > 0.0 && ellipsoid_misses(across * basis * radius, down * basis * radius, x, y));
}
