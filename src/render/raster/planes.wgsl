#options ATLAS

// Shaded samples lie in a texture for each target, with a copy of the picture for each sample, two by two.
fn plane_texel(pixel: vec2u, sample: u32) -> vec2u {
  var texel = pixel + vec2u(sample % 2u, sample / 2u) * frame.viewport.zw;
#if ATLAS
  texel += frame.viewport.xy * (1u + SAMPLES / 4u);
#endif
  return texel;
}
