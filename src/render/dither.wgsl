// Adds noise of up to half a step of 8-bit sRGB, so that rounding leaves no bands. `most` limits the change, in linear
// light. Black and white stay as they are. The noise is Jimenez's interleaved gradient noise (2014).
fn dithered(color: vec3f, pixel: vec2f, most: f32) -> vec3f {
  let noise = fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715)))) * 2.0 - 1.0;
  // Half a step is color^(1.4 / 2.4) / 224. A float's bits are nearly its logarithm, so this is within 8% of that, and
  // far cheaper than `pow` for cards that shade slowly.
  let half_step = bitcast<vec3f>((bitcast<vec3u>(max(color, vec3f(0.0031))) >> vec3u(8u)) * 149u + 0x169a0b48u);
  return color + noise * min(min(color, saturate(1.0 - color)), min(half_step, vec3f(most)));
}
