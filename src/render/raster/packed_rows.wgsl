// A picture as rows of texels, for a copy into the destination: kernels cannot write sRGB textures.
#options BGRA
#include encode.wgsl

// Rows start at multiples of 256 bytes.
fn packed_place(pixel: vec2u, width: u32) -> u32 {
  return pixel.y * ((width + 63u) & ~63u) + pixel.x;
}

fn packed_texel(color: vec4f) -> u32 {
  let stored = vec4f(srgb_from_linear(color.rgb), color.a);
#if BGRA
  return pack4x8unorm(stored.bgra);
#else
  return pack4x8unorm(stored);
#endif
}
