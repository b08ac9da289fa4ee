#options CURVED ENVIRONMENT_SKY GRADIENT_SKY
#include outputs.wgsl
#if CURVED
#include lens_rays.wgsl
#endif

// What shows where nothing is drawn: a sky, or else the view's colour. `uv` runs over the viewport.
fn background_at(uv: vec2f, pixel: vec2f) -> Targets {
#if GRADIENT_SKY ENVIRONMENT_SKY
#if CURVED
  let ray = centre_ray(vec2u(uv * vec2f(frame.viewport.zw)));
  if (ray.w == 0.0) {
    return Targets(frame.background);
  }
  let direction = (frame.eye_from_clip * vec4f(ray.xyz, 0.0)).xyz;
#else
  let clip = uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
  // An orthographic view has one direction, so it takes its sky from a perspective one.
  let across = unit(eye_point(vec2f(1.0, 0.0), 1.0) - eye_point(vec2f(0.0), 1.0)) * f32(frame.viewport.z) / f32(frame.viewport.w);
  let upward = unit(eye_point(vec2f(0.0, 1.0), 1.0) - eye_point(vec2f(0.0), 1.0));
  let direction = unit(select(frame.forward + 0.4 * (across * clip.x + upward * clip.y), eye_point(clip, 1.0), frame.perspective > 0.0));
#endif
#if GRADIENT_SKY
  let sky = unlit(gradient_sky(direction), 1.0);
#else
  let sky = Shown(environment_sky(direction) * frame.exposure, 1.0, vec3f(0.0), 1.0, 1.0);
#endif
  return dithered_targets(to_targets(sky), pixel, true);
#else
  var out: Targets;
  out.color = frame.background;
  return out;
#endif
}
