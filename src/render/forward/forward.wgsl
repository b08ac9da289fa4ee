// The one shader of every part. program.cpp says what each name in an #if means.
#options ADDITIVE BLENDS CATCHES_SHADOWS CLEARCOAT DATA EXACT FRONTS_ONLY GLOWS MASKED MATERIAL_ALPHA MOTION NORMAL
#options OBJECT_EFFECTS POSITION SECTIONS SHADED SHOW_BATCH SHOW_EDGES SHOW_LEVEL SHOW_OVERDRAW SURFACE_TARGET
#options COMPUTE LIGHT_LAYERS MASK_MAP OWN_SURFACE SHOW_RASTERISER SMOOTH_MASK STAYS_INSIDE TRANSMISSION WEIGHTED
#include surface.wgsl
#include lighting.wgsl
#include outputs.wgsl
#if TRANSMISSION
#include glass.wgsl
#endif

fn hue(turn: f32) -> vec3f {
  return saturate(abs(fract(turn + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}

#if !COMPUTE
@fragment
fn fragment(in: Varyings, @builtin(front_facing) faces_eye: bool) -> Targets {
  return targets_of(in, faces_eye);
}
#endif

#if SMOOTH_MASK
// A bit for each sample that the mask keeps. `alpha` is the pixel's.
fn kept_samples(in: Varyings, alpha: f32) -> u32 {
  var alphas = alpha + dpdx(alpha) * (SAMPLE_X - 0.5) + dpdy(alpha) * (SAMPLE_Y - 0.5);
#if MASK_MAP
#if !OWN_SURFACE
  alphas = mask_at_samples * (material.base_color.a * attributes_of(in).color.a);
#endif
#endif
  return dot(vec4u(alphas >= vec4f(material.alpha_cutoff)), vec4u(1u, 2u, 4u, 8u));
}
#endif

#if STAYS_INSIDE
// Under MSAA, the point at a pixel's centre may be on the lit side of a wall that the surface runs into. This one is on
// the same ray, but as near as the pixel's nearest sample. A centroid would not do: it ignores what hides a sample.
fn before_all_samples(in: Varyings) -> vec3f {
  let point = vec4f(in.position, 1.0) * in.clip.w + frame.eye_from_clip[2] * ((0.5 - SAMPLE_Y.x) * fwidth(in.clip.z));
  return point.xyz / point.w;
}
#endif

// With COMPUTE, the rasteriser has left out the holes.
fn targets_of(in: Varyings, faces_eye: bool) -> Targets {
  material = materials[in.material_and_color.x & MATERIAL_MASK];
  let flags = in.material_and_color.x >> FLAGS_SHIFT;
  var position = vec3f(0.0);
  var front = vec3f(0.0);
#if POSITION
  position = in.position;
#endif
  var for_shadows = position;
#if STAYS_INSIDE
  for_shadows = before_all_samples(in);
#endif
  let toward_eye = unit(frame.toward_eye - frame.perspective * position);
#if FRONTS_ONLY
  let side = 1.0;
#else
  let side = select(-1.0, 1.0, faces_eye);
#endif
#if NORMAL
  front = front_normal(in, toward_eye, side);
#endif
  let given = surface_of(in, toward_eye, front, side);
#if SHADED
  read_layers(in, front, side);
#endif

  var alpha = 1.0;
#if BLENDS
  alpha = object_color(in).a;
#endif
#if MATERIAL_ALPHA
  alpha = saturate(alpha * given.base_color.a);
#endif
#if !COMPUTE
#if SMOOTH_MASK
  let kept = kept_samples(in, given.base_color.a);
  if (kept == 0u) {
    discard;
  }
#else
#if MASKED
  if (given.base_color.a < material.alpha_cutoff) {
    discard;
  }
#endif
#endif
#if OBJECT_EFFECTS SECTIONS
  if (is_gone(in)) {
    discard;
  }
#endif
#endif

#if DATA
#if BLENDS
  if (alpha < frame.min_opacity) {
    discard;
  }
#endif
  var previous_clip = vec3f(0.0);
#if MOTION
  previous_clip = in.previous_clip;
#endif
  return data_targets(in.identity, position, given.normal, vec4f(given.base_color.rgb, alpha), previous_clip);
#else
  var shown = unlit(given.base_color.rgb, alpha);
  var ambient_share = 0.0;
#if LIGHT_LAYERS
  lit_layers = in.object_layers;
#endif
#if SHADED
  let point = Point(position, for_shadows, in.clip.xy, toward_eye, front * side, (flags & OBJECT_RECEIVES_NO_SHADOWS) == 0u);
#if CATCHES_SHADOWS
  let light = shade(point, Surface(vec4f(1.0), 0.0, 1.0, vec3f(0.0), given.normal, 1.0));
  shown.alpha *= luminance(light.blocked) / max(luminance(light.total + light.blocked), 1e-9);
#else
  let light = shade(point, given);
  var emitted = given.emissive;
#if CLEARCOAT
  emitted *= light.brdf.under_coat;
#endif
  shown = Shown((light.total + emitted) * frame.exposure, 1.0, vec3f(0.0), alpha, 1.0);
  ambient_share = luminance(light.indirect) / max(luminance(light.total + emitted), 1e-9);
#endif
#if TRANSMISSION
  let through = transmitted(point, light.brdf);
  shown.display = through.rgb;
  shown.cover = through.a;
  ambient_share *= 1.0 - layers.transmission;
#endif
#endif
#if OBJECT_EFFECTS
#if !SHADED
#if !GLOWS
  shown.display *= 1.0 + in.flash_and_dissolve.x;
#endif
#endif
#endif
#if EXACT
  shown.display = nearest_stored(shown.display);
#endif
#if GLOWS
  shown.display += given.emissive;
#endif
#if ADDITIVE
  shown.cover = 0.0;
#endif
  shown = fogged(shown, position);

#if SHOW_LEVEL
  shown.display = select(hue(0.45 - 0.11 * f32(in.identity.y)), vec3f(1.0), in.identity.y == 0u);
#endif
#if SHOW_BATCH
  shown.display = hue(0.618034 * f32(in.identity.x));
#endif
#if SHOW_RASTERISER
#if COMPUTE
  shown.display = vec3f(0.1, 0.8, 0.2);
#else
  shown.display = vec3f(1.0, 0.4, 0.05);
#endif
#endif
#if SHOW_LEVEL SHOW_BATCH SHOW_RASTERISER
  shown.display *= 0.3 + 0.7 * abs(dot(given.normal, toward_eye));
#endif
#if SHOW_OVERDRAW
  shown = Shown(vec3f(0.0), 0.0, vec3f(0.12, 0.04, 0.012), 1.0, 0.0);
#endif
#if SHOW_EDGES
  shown = unlit(mix(saturate(shown.display), vec3f(1.0), 0.3), 1.0);
#endif

  var out = to_targets(shown);
#if WEIGHTED
  out = weighted(out, position);
#else
#if SHADED
  out = dithered_targets(out, in.clip.xy, shown.lit > 0.0);
#endif
#endif
#if SURFACE_TARGET
  var previous_clip = vec3f(0.0);
#if MOTION
  previous_clip = in.previous_clip;
#endif
  out.surface = for_effects(in.clip.xy, previous_clip, (flags & OBJECT_SELECTED) != 0u, ambient_share * shown.lit);
#endif
#if SMOOTH_MASK
  out.kept_samples = kept;
#endif
  return out;
#endif
}
