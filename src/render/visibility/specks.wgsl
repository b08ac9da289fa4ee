// Whether an object is so small that it lies between the samples, and so draws nothing. Most under a pixel do.
// `radius` is a level's, about the box's centre; with 0, the box's own is used.
fn misses_all_samples(box: Box, basis: mat3x3f, radius: f32) -> bool {
  if (!has_option(OPTION_SKIPS_SPECKS)) {
    return false;
  }
  let center = frame.clip_from_eye * vec4f(box.center, 1.0);
  let half_size = 0.5 * vec2f(frame.viewport.zw) * vec2f(1.0, -1.0);
  let rows = transpose(frame.clip_from_eye);
  let point = center.xy / center.w;
  let shape = basis * radius + box.axes * select(1.7321, 0.0, radius > 0.0);
  let toward = length(rows[3].xyz * shape);
  // How its ellipsoid's axes move its picture, across and down, in pixels.
  let scale = half_size / (center.w - toward);
  let across = (rows[0].xyz - point.x * rows[3].xyz) * shape * scale.x;
  let down = (rows[1].xyz - point.y * rows[3].xyz) * shape * scale.y;
  // Grown by a margin for snapping and rounding.
  let spread = vec3f(dot(across, across), dot(down, down), dot(across, down)) * 1.04 + vec3f(0.002, 0.002, 0.0);
  if (!(center.w > 2.0 * toward && max(spread.x, spread.y) < 0.25)) {
    return false;
  }
  let pixel = point * half_size + abs(half_size);
  let multisampled = frame.sample_reach > 0.0;
  var x = pixel.x - select(vec4f(0.5), SAMPLE_X, multisampled);
  var y = pixel.y - select(vec4f(0.5), SAMPLE_Y, multisampled);
  x -= round(x);
  y -= round(y);
  return all(spread.y * x * x - 2.0 * spread.z * x * y + spread.x * y * y > vec4f(spread.x * spread.y - spread.z * spread.z));
}
