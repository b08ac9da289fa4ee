// Parts without their shading: into a shadow map, or into the counts that section caps are made from.
#options COMPUTE COUNTS_SOLIDS DATA MASKED NORMAL OBJECT_EFFECTS SECTIONS
#include surface.wgsl
#include sections.wgsl

#if COUNTS_SOLIDS
// Leaving a solid counts 1, and entering one -1.
@fragment
fn fragment(in: Varyings, @builtin(front_facing) faces_eye: bool) -> SolidCount {
  let enters = faces_eye != (in.material_and_color.x >= 0x80000000u);
#if DATA
  if (enters || is_before_cut(in.position)) {
    discard;
  }
  let distance = dot(in.position - eye_point(vec2f(0.0), 1.0), frame.forward);
  return SolidCount(vec4u(in.identity, 0u, 0u), 1.0 / (1.0 + max(distance, 0.0)));
#else
  if (is_before_cut(in.position)) {
    discard;
  }
  // In steps that a half float adds exactly, so that the solids behind the cut cancel.
  let color = saturate(materials[in.material_and_color.x & MATERIAL_MASK].base_color.rgb * object_color(in).rgb);
  let selected = ((in.material_and_color.x >> FLAGS_SHIFT) & OBJECT_SELECTED) != 0u;
  let count = 1.0 + select(0.0, SELECTED_SOLID, selected);
  return SolidCount(vec4f(round(color * 256.0) / 256.0, count) * select(1.0, -1.0, enters));
#endif
}

struct SolidCount {
#if DATA
  @location(0) owner: vec4u,
  @builtin(frag_depth) nearness: f32,
#else
  @location(0) color_and_count: vec4f,
#endif
}

#else
#if MASKED SECTIONS OBJECT_EFFECTS
fn has_hole_at(in: Varyings) -> bool {
  var gone = false;
#if MASKED
  material = materials[in.material_and_color.x & MATERIAL_MASK];
  var front = vec3f(0.0);
#if NORMAL
  front = front_normal(in, -frame.forward, 1.0);
#endif
  gone = surface_of(in, -frame.forward, front, 1.0).base_color.a < material.alpha_cutoff;
#endif
#if OBJECT_EFFECTS SECTIONS
  gone = gone || is_gone(in);
#endif
  return gone;
}

#if !COMPUTE
@fragment
fn fragment(in: Varyings) {
  if (has_hole_at(in)) {
    discard;
  }
}
#endif
#endif
#endif
