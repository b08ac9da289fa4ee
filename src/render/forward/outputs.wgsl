// From what a fragment shows to the frame's targets. output_key.cpp sets the blending to match.
#options BLENDS CURVED DATA FOG HDR MORE_DATA MOTION SHADED SMOOTH_MASK SURFACE_TARGET WEIGHTED WRITES_DEPTH
#include frame.wgsl
#include tone_map.wgsl
#include encode.wgsl
#include dither.wgsl
#include sampler.wgsl
#include surroundings.wgsl

struct Targets {
#if DATA
  @location(0) data: vec4u,
#else
  @location(0) color: vec4f,
#endif
#if HDR WEIGHTED
  @location(1) second: vec4f,
#if SURFACE_TARGET
  @location(2) surface: vec4f,
#endif
#else
#if SURFACE_TARGET
  @location(1) surface: vec4f,
#endif
#endif
#if SMOOTH_MASK
  @builtin(sample_mask) kept_samples: u32,
#endif
#if WRITES_DEPTH
  @builtin(frag_depth) depth: f32,
#endif
}

#if DATA
// The normal is folded onto a square. capture_channels.cpp and channels.wgsl unfold it.
fn data_targets(identity: vec2u, position: vec3f, normal: vec3f, base_color: vec4f, previous_clip: vec3f) -> Targets {
  var out: Targets;
#if MORE_DATA
  out.data = vec4u(bitcast<vec3u>(previous_clip), pack4x8unorm(vec4f(srgb_from_linear(base_color.rgb), base_color.a)));
#else
  let point = normal / max(dot(abs(normal), vec3f(1.0)), 1e-20);
  let lower = (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point.xy >= vec2f(0.0));
#if CURVED
  let depth = length(position);
#else
  let depth = dot(position, frame.forward);
#endif
  out.data = vec4u(identity, bitcast<u32>(depth), pack2x16snorm(select(lower, point.xy, point.z >= 0.0)));
#endif
  return out;
}
#else

struct Shown {
  light: vec3f,    // exposed radiance, for the tone curve
  lit: f32,        // how much of that shows
  display: vec3f,  // added as it is
  alpha: f32,      // multiplies all
  cover: f32,      // how much of what is behind it hides, at an alpha of 1
}

fn unlit(color: vec3f, alpha: f32) -> Shown {
  return Shown(vec3f(0.0), 0.0, color, alpha, 1.0);
}

// What only adds light fades, and takes none of the fog's colour: that is already behind it.
fn fogged(shown: Shown, position: vec3f) -> Shown {
#if FOG
  let amount = fog_amount(length(position));
  let display = mix(shown.display, fog_color() * shown.cover, amount);
  return Shown(shown.light, shown.lit * (1.0 - amount), display, shown.alpha, shown.cover);
#else
  return shown;
#endif
}

fn to_targets(shown: Shown) -> Targets {
  var color = shown.display;
  var out: Targets;
  let light = min(shown.light, vec3f(65504.0));
#if HDR
#if BLENDS
  out.second = vec4f(light * shown.lit, shown.cover) * shown.alpha;
#else
  out.second = vec4f(light, 1.0) * shown.lit;
#endif
#else
#if SHADED
  color += tone_map(light) * shown.lit;
#endif
#endif
  out.color = vec4f(color, shown.cover) * shown.alpha;
  return out;
}

// Under HDR this is only what bypasses the tone curve, and compose.wgsl dithers the rest.
fn dithered_targets(targets: Targets, pixel: vec2f, wanted: bool) -> Targets {
  var out = targets;
  if (frame.dither != 0.0 && wanted) {
    // The sum rounds a pixel's centre into the low bits of 2^23.
    let place = bitcast<vec2u>(pixel + 8388607.5) - 0x4b000000u - frame.viewport.xy;
    out.color = vec4f(out.color.rgb + dither_noise(place) * dither_reach(out.color.rgb), out.color.a);
  }
  return out;
}

// What effects read of a pixel: how far it has moved, whether it is selected, and the share of its light that is ambient.
fn for_effects(pixel: vec2f, previous_clip: vec3f, selected: bool, ambient_share: f32) -> vec4f {
  var moved = vec2f(0.0);
#if MOTION
  let was = previous_clip.xy / max(previous_clip.z, 1e-9) * vec2f(0.5, -0.5) + 0.5;
  let now = (pixel - vec2f(frame.viewport.xy) - frame.jitter) / vec2f(frame.viewport.zw);
  moved = clamp(was - now, vec2f(-4.0), vec2f(4.0));
#endif
  return vec4f(moved, f32(selected), ambient_share);
}

fn luminance(color: vec3f) -> f32 {
  return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

#if WEIGHTED
// McGuire and Bavoil, "Weighted Blended Order-Independent Transparency", 2013.
fn weighted(targets: Targets, position: vec3f) -> Targets {
  let metres = dot(position, frame.forward) * frame.metres_per_unit;
  var out = targets;
  out.second = vec4f(0.0, 0.0, 0.0, targets.color.a);
  out.color *= clamp(30.0 / (metres * metres + 1e-3), 0.01, 100.0);
  return out;
}
#endif
#endif
