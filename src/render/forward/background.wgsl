// What fills the viewport behind the objects, or over them: a colour, a sky, or the weighted average of blended surfaces.
#options AVERAGE ENVIRONMENT_SKY GRADIENT_SKY PLAIN
#include fullscreen.wgsl
#include outputs.wgsl

#if AVERAGE
@group(1) @binding(0) var weighted_sum: texture_2d<f32>;
@group(1) @binding(1) var left_showing: texture_2d<f32>;
#endif

@fragment
fn fragment(in: Covered) -> Targets {
  let clip = in.uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
  // An orthographic view has one direction, so it takes its sky from a perspective one.
  let across = unit(eye_point(vec2f(1.0, 0.0), 1.0) - eye_point(vec2f(0.0), 1.0)) * f32(frame.viewport.z) / f32(frame.viewport.w);
  let upward = unit(eye_point(vec2f(0.0, 1.0), 1.0) - eye_point(vec2f(0.0), 1.0));
  let direction = unit(select(frame.forward + 0.4 * (across * clip.x + upward * clip.y), eye_point(clip, 1.0), frame.perspective > 0.0));
#if GRADIENT_SKY
  return dithered_targets(to_targets(unlit(gradient_sky(direction), 1.0)), in.clip.xy, true);
#endif
#if ENVIRONMENT_SKY
  let sky = Shown(environment_sky(direction) * frame.exposure, 1.0, vec3f(0.0), 1.0, 1.0);
  return dithered_targets(to_targets(sky), in.clip.xy, true);
#endif
#if AVERAGE
  let texel = vec2u(in.clip.xy);
  let sum = textureLoad(weighted_sum, texel, 0);
  return to_targets(unlit(sum.rgb / max(sum.a, 1e-5), 1.0 - textureLoad(left_showing, texel, 0).r));
#endif
#if PLAIN
  var out: Targets;
  out.color = frame.background;
  return out;
#endif
}
