// What fills the viewport behind the objects, or over them: a colour, a sky, or the weighted average of blended surfaces.
#options AVERAGE
#include fullscreen.wgsl
#include sky.wgsl

#if AVERAGE
@group(1) @binding(0) var weighted_sum: texture_2d<f32>;
@group(1) @binding(1) var left_showing: texture_2d<f32>;
#endif

@fragment
fn fragment(in: Covered) -> Targets {
#if AVERAGE
  let texel = vec2u(in.clip.xy);
  let sum = textureLoad(weighted_sum, texel, 0);
  return to_targets(unlit(sum.rgb / max(sum.a, 1e-5), 1.0 - textureLoad(left_showing, texel, 0).r));
#else
  return background_at(in.uv, in.clip.xy);
#endif
}
