// Noise of up to half a step of 8-bit sRGB, so that rounding leaves no bands. Every lit pixel pays for it, so it avoids
// `pow`, `fract` and conversions, which are several times slower than other arithmetic.

// From -1 to 1: the R2 sequence, whose steps are the plastic number's inverse and its square, in fixed point.
fn dither_noise(pixel: vec2u) -> f32 {
  let turns = pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u;
  return bitcast<f32>((turns >> 9u) | 0x40000000u) - 3.0;
}

// In linear light. It is 0 for black and white.
fn dither_reach(color: vec3f) -> vec3f {
  // Half a step is color^(1.4 / 2.4) / 224. A float's bits are nearly its logarithm, so this is within 8% of that.
  let half_step = bitcast<vec3f>((bitcast<vec3u>(max(color, vec3f(0.0031))) >> vec3u(8u)) * 149u + 0x169a0b48u);
  return min(min(color, saturate(1.0 - color)), half_step);
}
