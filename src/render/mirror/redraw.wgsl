// Copies texels between formats that the GPU cannot copy between, such as out of compressed blocks.
#options ALPHA GREY
#include fullscreen.wgsl

@group(0) @binding(0) var source: texture_2d<f32>;

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  var texel = textureLoad(source, vec2u(in.clip.xy), 0);
#if ALPHA
  texel.a = texel.g;
#endif
#if GREY
  texel = vec4f(vec3f(select(pow((texel.r + 0.055) / 1.055, 2.4), texel.r / 12.92, texel.r <= 0.04045)), texel.a);
#endif
  return texel;
}
