// Parts without their shading: into a shadow map, or into the counts that section caps are made from.
#options BLENDS COMPUTE COUNTS_SOLIDS DATA DITHERED MASKED MATERIAL_ALPHA NORMAL OBJECT_EFFECTS SECTIONS TRANSMISSION VOLUME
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
#if DITHERED
// The share of a light that the surface stops.
fn opacity_of(in: Varyings, given: Surface) -> f32 {
  var opacity = 1.0;
#if BLENDS
  opacity = object_color(in).a;
#endif
#if MATERIAL_ALPHA
  opacity *= given.base_color.a;
#endif
#if TRANSMISSION
  let glass = factors(FACTORS_GLASS);
  let reflected = (glass.z - 1.0) / (glass.z + 1.0);
  var passed = given.base_color.rgb * (glass.x * texel_of(in, TRANSMISSION_MAP).r * (1.0 - given.metallic) * (1.0 - reflected * reflected));
#if VOLUME
  passed *= exp(-factors(FACTORS_ABSORPTION).rgb * (glass.y * texel_of(in, THICKNESS_MAP).g * in.scale));
#endif
  opacity *= 1.0 - dot(passed, vec3f(0.2126, 0.7152, 0.0722));
#endif
  return opacity;
}

// Each 4x4 texels have sixteen thresholds, in an order of the object's own, so that overlapping shadows multiply.
fn threshold_at(texel: vec2u, id: u32) -> f32 {
  var seed = id * 0x9e3779b9u;
  seed = (seed ^ (seed >> 15u)) * 0x85ebca6bu;
  var rank = texel.x % 4u + texel.y % 4u * 4u;
  for (var shift = 8u; shift < 32u; shift += 8u) {
    rank = (rank * ((seed >> shift) | 1u) + (seed >> (shift + 4u))) % 16u;
    rank ^= rank >> 2u;
  }
  return (f32(rank) + 0.5) / 16.0;
}
#endif

#if MASKED DITHERED SECTIONS OBJECT_EFFECTS
fn has_hole_at(in: Varyings) -> bool {
  var gone = false;
#if MASKED DITHERED
  material = materials[in.material_and_color.x & MATERIAL_MASK];
  var front = vec3f(0.0);
#if NORMAL
  front = front_normal(in, -frame.forward, 1.0);
#endif
  let given = surface_of(in, -frame.forward, front, 1.0);
#endif
#if MASKED
  gone = given.base_color.a < material.alpha_cutoff;
#endif
#if DITHERED
  gone |= opacity_of(in, given) < threshold_at(vec2u(in.clip.xy), in.identity.x);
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
