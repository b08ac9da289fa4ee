// Ground-truth ambient occlusion (Jimenez, Wu, Pesce and Jarabo, 2016). Writes the normal, and the share of
// cosine-weighted light that is hidden. Its noise repeats every 4x4 pixels, which occlusion_blur.wgsl averages.
#include effect.wgsl

const SLICES = 2;
const STEPS = 8;
const QUARTER_TURN = 1.5707963;

// Along the surface, toward whichever neighbour continues it: stored depth is linear across a plane.
fn tangent(at: vec2i, axis: vec2i, depth: f32, here: vec3f, to_eye: vec3f) -> vec3f {
  // What is one pixel thin is taken to face the camera.
  var best = normalize(point_at(vec2f(at + axis), depth) - here);
  var least_cost = 4.0;
  for (var side = -1; side <= 1; side += 2) {
    let next = at + axis * side;
    let next_depth = stored_depth(next);
    if (is_in_picture(next) && next_depth > 0.0) {
      let toward = normalize(point_at(vec2f(next), next_depth) - here);
      let bend = abs(2.0 * next_depth - stored_depth(next + axis * side) - depth);
      let rise = abs(next_depth - depth);
      let is_a_leap = next_depth < depth && abs(dot(toward, to_eye)) > 0.98 && bend > 0.5 * rise;
      if (!is_a_leap && bend + 0.1 * rise < least_cost) {
        least_cost = bend + 0.1 * rise;
        best = toward;
      }
    }
  }
  return best;
}

// The light that arrives between the eye's direction and `horizon`, in a slice whose normal leans by `lean`.
fn arc(horizon: f32, lean: f32) -> f32 {
  return cos(lean) + 2.0 * horizon * sin(lean) - cos(2.0 * horizon - lean);
}

fn shade(pixel: Pixel) -> vec4f {
  let radius = effect.parameters[0].x;
  let depth = stored_depth(pixel.at);
  if (depth == 0.0) {
    return vec4f(0.0);
  }
  let here = point_at(vec2f(pixel.at), depth);
  let to_eye = -normalize(select(effect.forward, here, effect.perspective > 0.0));
  let facing =
      cross(tangent(pixel.at, vec2i(1, 0), depth, here, to_eye), tangent(pixel.at, vec2i(0, 1), depth, here, to_eye));
  if (dot(facing, facing) < 1e-12) {
    return vec4f(0.0);
  }
  let normal = normalize(select(-facing, facing, dot(facing, to_eye) > 0.0));

  let cell = (pixel.at.x & 3) + 4 * (pixel.at.y & 3);
  let turn = (f32((cell * 5) & 15) + 0.5) / 16.0;
  let stagger = (f32((cell * 9 + (cell >> 2u) * 2) & 15) + 0.5) / 16.0;
  var whole = 0.0;
  var hidden = 0.0;
  for (var slice = 0; slice < SLICES; slice++) {
    let angle = (f32(slice) + turn) * (2.0 * QUARTER_TURN / f32(SLICES));
    let direction = vec2f(cos(angle), sin(angle));
    // Measured through the lens, so that every kind of lens is served.
    let pixel_step = (point_at(vec2f(pixel.at) + direction * 64.0, depth) - here) / 64.0;
    let reach = min(radius / length(pixel_step), 0.5 * effect.size.y);
    let sideways = normalize(pixel_step - dot(pixel_step, to_eye) * to_eye);
    let in_slice = vec2f(dot(normal, sideways), dot(normal, to_eye));
    let lean = atan2(in_slice.x, in_slice.y);

    for (var side = -1.0; side < 2.0; side += 2.0) {
      let open = lean + side * QUARTER_TURN;
      let open_cosine = cos(open);
      var cosine = open_cosine;
      for (var tap = 0; tap < STEPS; tap++) {
        let along = (f32(tap) + stagger) / f32(STEPS);
        let at = pixel.at + vec2i(round(direction * side * (1.0 + along * sqrt(along) * reach)));
        let there = stored_depth(at);
        if (there > 0.0 && is_in_picture(at)) {
          let offset = point_at(vec2f(at), there) - here;
          let apart = length(offset);
          // What is far off casts no halo, and what barely rises from the surface is rounding or a facet.
          let weight = saturate(3.0 - 3.0 * apart / radius) * saturate(10.0 * dot(offset, normal) / apart - 1.0);
          cosine = max(cosine, mix(open_cosine, dot(offset, to_eye) / apart, weight));
        }
      }
      let open_light = arc(open, lean) * length(in_slice);
      whole += open_light;
      if (cosine > open_cosine + 1e-5) {
        hidden += open_light - arc(side * acos(min(cosine, 1.0)), lean) * length(in_slice);
      }
    }
  }
  return vec4f(normal, saturate(hidden / max(whole, 1e-6)));
}
