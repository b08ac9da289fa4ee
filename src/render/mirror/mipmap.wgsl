// Halves a texture with a box filter, so that every texel counts the same, whatever its size.
#include mipmap_pass.wgsl

@group(0) @binding(1) var smoothly: sampler;

fn tap(texel: vec2f) -> vec4f {
  return textureSampleLevel(finer, smoothly, texel / vec2f(textureDimensions(finer)), 0.0);
}

@fragment
fn fragment(in: Halved) -> @location(0) vec4f {
  let odd = (in.finer_size & vec2u(1u)) != vec2u(0u);
  if (!any(odd)) {
    return tap(2.0 * in.clip.xy);
  }
  // Along a side of 2n + 1, texel i of n covers three, in the proportion n - i : n : i + 1. One filtered tap takes the
  // first two, and another the third.
  let size = vec2f(in.finer_size);
  let n = max(floor(size / 2.0), vec2f(1.0));
  let i = floor(in.clip.xy);
  let pair = 2.0 * i + 0.5 + select(vec2f(0.5), n / (2.0 * n - i), odd);
  let third = min(2.0 * i + 2.5, size - 0.5);
  let share = select(vec2f(0.0), (i + 1.0) / size, odd);
  return mix(mix(tap(pair), tap(vec2f(third.x, pair.y)), share.x),
             mix(tap(vec2f(pair.x, third.y)), tap(third), share.x), share.y);
}
