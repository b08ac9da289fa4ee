#include fullscreen.wgsl

@group(0) @binding(0) var premultiplied: texture_2d<f32>;

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  let texel = textureLoad(premultiplied, vec2u(in.clip.xy), 0);
  return vec4f(texel.rgb / select(1.0, texel.a, texel.a > 0.0), texel.a);
}
