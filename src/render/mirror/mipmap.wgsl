// Halves a texture with a box filter, so that every texel counts the same, whatever its size.
#include fullscreen.wgsl

@group(0) @binding(0) var finer: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

fn tap(uv: vec2f) -> vec4f {
  return textureSampleLevel(finer, smoothly, uv, 0.0);
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  let texels = textureDimensions(finer);
  let odd = (texels & vec2u(1u)) != vec2u(0u);
  if (!any(odd)) {
    return tap(in.uv);
  }
  // Along a side of 2n + 1, texel i of n covers three, in the proportion n - i : n : i + 1. One filtered tap takes the
  // first two, and another the third.
  let size = vec2f(texels);
  let n = max(floor(size / 2.0), vec2f(1.0));
  let i = floor(in.clip.xy);
  let pair = (2.0 * i + 0.5 + select(vec2f(0.5), n / (2.0 * n - i), odd)) / size;
  let third = (2.0 * i + 2.5) / size;
  let share = select(vec2f(0.0), (i + 1.0) / size, odd);
  return mix(mix(tap(pair), tap(vec2f(third.x, pair.y)), share.x),
             mix(tap(vec2f(pair.x, third.y)), tap(third), share.x), share.y);
}
