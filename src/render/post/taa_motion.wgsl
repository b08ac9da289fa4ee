// How many pixels away each pixel was in the last frame. It follows the nearest surface around it, so that an edge
// moves with its object.
#include effect.wgsl

fn shade(pixel: Pixel) -> vec4f {
  let last_pixel_from_pixel =
      mat4x4f(effect.parameters[0], effect.parameters[1], effect.parameters[2], effect.parameters[3]);
  let jitter = effect.parameters[4].xy;
  const FAR_OFF = vec2f(30000.0);

  var nearest = pixel.at;
  var depth = stored_depth(nearest);
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let other = stored_depth(pixel.at + vec2i(x, y));
      if (other > depth) {
        depth = other;
        nearest = pixel.at + vec2i(x, y);
      }
    }
  }
  var moved = load(surface, nearest).xy * effect.size;
  if (depth == 0.0 && all(moved == vec2f(0.0))) {
    let centre = vec2f(pixel.at) + 0.5;
    let last = last_pixel_from_pixel * vec4f(centre, 0.0, 1.0);
    moved = select(FAR_OFF, last.xy / last.w - (centre - jitter), last.w > 0.0);
  }
  return vec4f(min(max(moved, -FAR_OFF), FAR_OFF), 0.0, 0.0);
}
