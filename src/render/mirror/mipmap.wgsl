#include fullscreen.wgsl

@group(0) @binding(0) var finer: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  return textureSampleLevel(finer, smoothly, in.uv, 0.0);
}
