// A pyramid of blurs (Jimenez, "Next Generation Post Processing in Call of Duty", 2014). A texel covers exactly two of
// the finer level, also at odd sizes, and every filter sums to 1, so no light is gained or lost on the way.
#options BRIGHT DOWN UP
#include effect.wgsl

#if BRIGHT
// A cap stands in for Karis's average, which takes more light from an object the fewer pixels it covers.
fn excess(lit: vec4f) -> vec3f {
  let threshold = effect.parameters[0].x;
  let knee = effect.parameters[0].y;
  let limit = effect.parameters[0].z;
  let rgb = min(max(lit.rgb, vec3f(0.0)), vec3f(65000.0));
  let peak = max(brightest(rgb), 1e-6);
  let share = max(lit.a, min(1.0, peak));
  let level = min(peak / share, limit);
  let into_knee = clamp(level - threshold + knee, 0.0, 2.0 * knee);
  let above = max(level - threshold, into_knee * into_knee / max(4.0 * knee, 1e-6));
  return rgb * (min(above, level) * share / peak);
}

fn shade(pixel: Pixel) -> vec4f {
  var sum = vec3f(0.0);
  for (var y = -1; y <= 2; y++) {
    for (var x = -1; x <= 2; x++) {
      let tent = 2.0 - abs(vec2f(vec2i(x, y)) - 0.5);
      sum += excess(load(light, pixel.at * 2 + vec2i(x, y))) * (tent.x * tent.y / 16.0);
    }
  }
  return vec4f(sum, 0.0);
}
#else
fn tent_filter(image: texture_2d<f32>, centre: vec2f, spacing: f32) -> vec4f {
  var sum = vec4f(0.0);
  for (var y = -1.0; y < 2.0; y += 1.0) {
    for (var x = -1.0; x < 2.0; x += 1.0) {
      sum += sample_texels(image, centre + vec2f(x, y) * spacing) * ((2.0 - abs(x)) * (2.0 - abs(y)) / 16.0);
    }
  }
  return sum;
}
#endif

#if DOWN
fn shade(pixel: Pixel) -> vec4f {
  let centre = vec2f(pixel.at * 2 + 1);
  let inner = sample_texels(finer, centre + vec2f(-1.0, -1.0)) + sample_texels(finer, centre + vec2f(1.0, -1.0)) +
              sample_texels(finer, centre + vec2f(-1.0, 1.0)) + sample_texels(finer, centre + vec2f(1.0, 1.0));
  return inner / 8.0 + tent_filter(finer, centre, 2.0) / 2.0;
}
#endif

#if UP
fn shade(pixel: Pixel) -> vec4f {
  let weights = effect.parameters[0];
  return load(own, pixel.at) * weights.x + tent_filter(coarser, (vec2f(pixel.at) + 0.5) / 2.0, 1.0) * weights.y;
}
#endif
