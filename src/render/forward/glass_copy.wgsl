// The picture so far under HDR compositing, for transmissive surfaces to look through.
#include frame.wgsl
#include fullscreen.wgsl
#include hdr.wgsl

@group(0) @binding(1) var display: texture_2d<f32>;
@group(0) @binding(2) var light: texture_2d<f32>;

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  let texel = vec2u(in.clip.xy) + frame.viewport.xy;
  return compose(textureLoad(light, texel, 0), textureLoad(display, texel, 0));
}
