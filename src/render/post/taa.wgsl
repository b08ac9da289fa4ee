// Blends a jittered frame into the frames before it (Karis, "High Quality Temporal Supersampling", 2014).
#include effect.wgsl

fn to_ycocg(rgba: vec4f) -> vec4f {
  let magenta = 0.25 * (rgba.r + rgba.b);
  return vec4f(0.5 * rgba.g + magenta, 0.5 * (rgba.r - rgba.b), 0.5 * rgba.g - magenta, rgba.a);
}

fn from_ycocg(value: vec4f) -> vec4f {
  return vec4f(value.x + value.y - value.z, value.x + value.z, value.x - value.y - value.z, value.w);
}

// Catmull-Rom in five bilinear taps. One tap would blur a moving picture more in every frame.
fn history_at(place: vec2f) -> vec4f {
  let centre = floor(place - 0.5) + 0.5;
  let f = place - centre;
  let before = f * (f * (1.0 - 0.5 * f) - 0.5);
  let after = f * f * (0.5 * f - 0.5);
  let middle = 1.0 - before - after;
  let inner = centre + f * (0.5 + f * (2.0 - 1.5 * f)) / middle;
  let arms = vec4f(before.x, after.x, before.y, after.y) * middle.yyxx;
  let sum = sample_texels(last_color, inner) * (middle.x * middle.y) +
            sample_texels(last_color, vec2f(centre.x - 1.0, inner.y)) * arms.x +
            sample_texels(last_color, vec2f(centre.x + 2.0, inner.y)) * arms.y +
            sample_texels(last_color, vec2f(inner.x, centre.y - 1.0)) * arms.z +
            sample_texels(last_color, vec2f(inner.x, centre.y + 2.0)) * arms.w;
  return sum / (middle.x * middle.y + dot(arms, vec4f(1.0)));
}

// Pulls it toward the box's centre until it is inside. The slack keeps rounding in a flat channel from moving the rest.
fn clipped(value: vec4f, low: vec4f, high: vec4f) -> vec4f {
  let centre = 0.5 * (low + high);
  let outside = abs(value - centre) / (0.5 * (high - low) + 0.004);
  return min(max(centre + (value - centre) / max(1.0, max(brightest(outside.xyz), outside.w)), low), high);
}

fn shade(pixel: Pixel) -> vec4f {
  if (effect.parameters[0].x == 0.0) {  // it has settled
    return load(last_color, pixel.at);
  }
  let now = load(color, pixel.at);
  let own = load(motion, pixel.at);
  let place = vec2f(pixel.at) + 0.5 + own.xy;
  let weight = own.z;
  let moving = own.w;
  if (weight == 1.0) {
    return now;
  }

  var low = to_ycocg(now);
  var high = low;
  var mean = vec4f(0.0);
  var mean_square = vec4f(0.0);
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let other = to_ycocg(load(color, pixel.at + vec2i(x, y)));
      low = min(low, other);
      high = max(high, other);
      mean += other / 9.0;
      mean_square += other * other / 9.0;
    }
  }
  // A still picture may keep anything that its neighbours show; a moving one only what is usual among them.
  let spread = sqrt(max(mean_square - mean * mean, vec4f(0.0))) * mix(3.0, 1.25, moving);
  let past = clipped(to_ycocg(history_at(place)), clamp(mean - spread, low, high), clamp(mean + spread, low, high));
  return max(mix(from_ycocg(past), now, weight), vec4f(0.0));
}
