// The one shader of every part. pipeline_variants.cpp says what each name in an #if means.
#include surface.wgsl
#include lighting.wgsl
#include tone_map.wgsl
#include encode.wgsl

#if DATA
// A unit vector folded onto a square. capture_channels.cpp unfolds it.
fn fold_normal(normal: vec3f) -> u32 {
  let point = normal / max(dot(abs(normal), vec3f(1.0)), 1e-20);
  let lower = (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point.xy >= vec2f(0.0));
  return pack2x16snorm(select(lower, point.xy, point.z >= 0.0));
}

alias Output = vec4u;
#else
alias Output = vec4f;
#endif

#if SHOW_LEVEL SHOW_BATCH
fn hue(turn: f32) -> vec3f {
  return saturate(abs(fract(turn + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}
#endif

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) Output {
  let material = materials[in.material_and_color.x];
  let tint = vec4f(unpack2x16float(in.material_and_color.y), unpack2x16float(in.material_and_color.z));
  let base = base_color_of(in, material);
  var color = base.rgb * tint.rgb;
  var alpha = 1.0;
#if BLENDED ADDITIVE
  alpha = base.a * tint.a;
#endif
#if TRANSLUCENT
  alpha = tint.a;
#endif

#if LIT DATA
  let toward_eye = unit(frame.toward_eye - frame.perspective * in.position);
#if NO_FACES
  let normal = toward_eye;
#else
#if FRONTS_ONLY
  let normal = normal_of(in, material, toward_eye, 1.0);
#else
  let normal = normal_of(in, material, toward_eye, select(-1.0, 1.0, front));
#endif
#endif
#endif

#if SHADED
  let light = shade(in.position, normal, toward_eye, color, metallic_roughness_of(in, material), occlusion_of(in, material));
  color = tone_map(min((light + emissive_of(in, material)) * frame.exposure, vec3f(65504.0)));
#endif
#if EXACT
  color = nearest_stored(color);
#endif
#if GLOWS
  color += emissive_of(in, material);
#endif

#if MASKED
  if (base.a < material.alpha_cutoff) {
    discard;
  }
#endif

#if DATA
#if BLENDED TRANSLUCENT
  if (alpha < 0.5 / 255.0) {
    discard;
  }
#endif
  return vec4u(in.identity, bitcast<u32>(dot(in.position, frame.forward)), fold_normal(normal));
#else
#if SHOW_LEVEL
  color = select(hue(0.45 - 0.11 * f32(in.identity.y)), vec3f(1.0), in.identity.y == 0u);
#endif
#if SHOW_BATCH
  color = hue(0.618034 * f32(in.identity.x));
#endif
#if SHOW_LEVEL SHOW_BATCH
  color *= 0.3 + 0.7 * abs(dot(normal, toward_eye));
#endif
#if SHOW_OVERDRAW
  return for_target(vec4f(0.12, 0.04, 0.012, 0.0));
#else
#if SHOW_EDGES
  return for_target(vec4f(mix(saturate(color), vec3f(1.0), 0.3), 1.0));
#else
#if ADDITIVE
  return for_target(vec4f(color * saturate(alpha), 0.0));
#else
  return for_target(vec4f(color, 1.0) * saturate(alpha));
#endif
#endif
#endif
#endif
}
