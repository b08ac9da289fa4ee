// Fills cut faces. Where a ray enters what the planes keep, it is inside as many solids as it then leaves more often
// than it enters, which depth.wgsl has counted.
#options DATA SURFACE_TARGET
#include fullscreen.wgsl
#include sections.wgsl
#include lighting.wgsl
#include outputs.wgsl

@group(1) @binding(0) var solids: texture_2d<f32>;  // the sum of their colours, and their number
#if DATA
@group(1) @binding(1) var owners: texture_2d<u32>;
#endif

@fragment
fn fragment(in: Covered) -> Targets {
  let clip = in.uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
  let start = eye_point(clip, 1.0);
  let along = unit(eye_point(clip, 0.5) - start);
  var enters = 0.0;
  var leaves = 1e30;
  var normal = vec3f(0.0);
  for (var index = 0u; index < frame.section_count; index++) {
    let plane = frame.sections[index];
    let slope = dot(plane.xyz, along);
    let crossing = -dot(plane, vec4f(start, 1.0)) / select(slope, 1e-20, slope == 0.0);
    if (slope >= 0.0) {
      leaves = min(leaves, crossing);
    } else if (crossing > enters) {
      enters = crossing;
      normal = plane.xyz;
    }
  }
  let texel = vec2u(in.clip.xy) - frame.viewport.xy;
  let inside = textureLoad(solids, texel, 0);
  let count = floor(4.0 * inside.a + 0.5 * SELECTED_SOLID) / 4.0;
  if (enters <= 0.0 || enters > leaves || count <= 0.0) {
    discard;
  }
  let position = start + along * enters;
#if DATA
  var out = data_targets(textureLoad(owners, texel, 0).xy, position, normal, vec4f(saturate(inside.rgb / count), 1.0),
                         (frame.previous_clip_from_eye * vec4f(position, 1.0)).xyw);
#else
  let surface = Surface(vec4f(saturate(inside.rgb / count), 1.0), 0.0, 0.9, vec3f(0.0), normal, 1.0);
  let light = shade(Point(position, position, in.clip.xy, -along, normal, true), surface);
  let shown = fogged(Shown(light.total * frame.exposure, 1.0, vec3f(0.0), saturate(count), 1.0), position);
  var out = dithered_targets(to_targets(shown), in.clip.xy, true);
#if SURFACE_TARGET
  out.surface = for_effects(in.clip.xy, (frame.previous_clip_from_eye * vec4f(position, 1.0)).xyw,
                            inside.a - count > SELECTED_SOLID / 8.0,
                            shown.lit * luminance(light.indirect) / max(luminance(light.total), 1e-9));
#endif
#endif
  let projected = frame.clip_from_eye * vec4f(position, 1.0);
  out.depth = saturate(projected.z / projected.w);
  return out;
}
