// Adds noise of up to half a step of 8-bit sRGB, so that rounding leaves no bands. `most` limits the change, in linear
// light. Black and white stay as they are. The noise is Jimenez's interleaved gradient noise (2014).
fn dithered(color: vec3f, pixel: vec2f, most: f32) -> vec3f {
  let noise = fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715)))) * 2.0 - 1.0;
  let half_step = max(pow(max(color, vec3f(1e-10)), vec3f(1.4 / 2.4)) * (2.4 / 1.055), vec3f(1.0 / 12.92)) / 510.0;
  return color + noise * clamp(min(color, 1.0 - color), vec3f(0.0), min(half_step, vec3f(most)));
}
