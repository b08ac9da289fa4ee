// Copies a frame that was drawn off screen into its viewport.
#include fullscreen.wgsl
#include encode.wgsl

@group(0) @binding(0) var drawn: texture_2d<f32>;

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  return for_target(textureLoad(drawn, vec2u(in.uv * vec2f(textureDimensions(drawn))), 0));
}
