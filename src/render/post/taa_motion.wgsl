// xy: how many pixels away each pixel was in the last frame. It follows the nearest surface around it, so that an edge
// moves with its object. z: this frame's share of the blend. w: 0 at rest, to 1 in quick motion.
#include effect.wgsl

fn shade(pixel: Pixel) -> vec4f {
  let last_pixel_from_pixel =
      mat4x4f(effect.parameters[0], effect.parameters[1], effect.parameters[2], effect.parameters[3]);
  let jitter = effect.parameters[4].xy;
  let least_weight = effect.parameters[4].z;
  const FAR_OFF = vec2f(30000.0);

  if (least_weight == 0.0) {  // it has settled
    return load(last_motion, pixel.at);
  }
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
  moved = min(max(moved, -FAR_OFF), FAR_OFF);

  let moving = saturate(length(moved) / 2.0);
  let place = vec2f(pixel.at) + 0.5 + moved;
  // A new history is all 0.
  if (load(last_motion, pixel.at).z == 0.0 || any(place < vec2f(0.0)) || any(place > effect.size)) {
    return vec4f(moved, 1.0, moving);
  }
  // If all that was there moved otherwise, it was another surface, or the camera has cut. Neighbours count, because
  // jitter hands the pixels along a silhouette from one side to the other.
  var doubt = 1.0;
  var last_weight = 1.0;
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let before = load(last_motion, vec2i(place) + vec2i(x, y));
      let unlike = saturate((distance(moved, before.xy) - 0.5) / 2.5);
      doubt = min(doubt, unlike);
      last_weight = min(last_weight, mix(before.z, 1.0, unlike));
    }
  }
  // 1, 1/2, 1/3... is the plain mean of the frames since the pixel came into view.
  let weight = max(last_weight / (1.0 + last_weight), mix(least_weight, 0.15, moving));
  return vec4f(moved, mix(weight, 1.0, doubt), moving);
}
