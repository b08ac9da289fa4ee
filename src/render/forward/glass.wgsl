// What shows through a transmissive surface: the picture so far, bent, blurred and tinted.
#options DISPERSION VOLUME
#include material.wgsl
#include lighting.wgsl

@group(0) @binding(13) var behind_glass: texture_2d<f32>;

// A cubic B-spline from four filtered taps (Sigg and Hadwiger, GPU Gems 2), so that coarse mips show no blocks.
fn smooth_level(uv: vec2f, level: f32) -> vec4f {
  if (level < 1.0) {
    return textureSampleLevel(behind_glass, smooth_sampler, uv, 0.0);
  }
  let size = max(floor(vec2f(frame.viewport.zw) / exp2(level)), vec2f(1.0));
  let cell = floor(uv * size - 0.5);
  let t = uv * size - 0.5 - cell;
  let s = 1.0 - t;
  let second = (4.0 + t * t * (3.0 * t - 6.0)) / 6.0;
  let first_pair = s * s * s / 6.0 + second;
  let low = (cell - 0.5 + second / first_pair) / size;
  let high = (cell + 1.5 + t * t * t / 6.0 / (1.0 - first_pair)) / size;
  let upper = mix(textureSampleLevel(behind_glass, smooth_sampler, vec2f(high.x, low.y), level),
                  textureSampleLevel(behind_glass, smooth_sampler, low, level), first_pair.x);
  let lower = mix(textureSampleLevel(behind_glass, smooth_sampler, high, level),
                  textureSampleLevel(behind_glass, smooth_sampler, vec2f(low.x, high.y), level), first_pair.x);
  return mix(lower, upper, first_pair.y);
}

fn seen_through(point: Point, lobe: Lobe, ior: f32) -> vec4f {
  var exit = point.position;
#if VOLUME
  exit += unit(refract(-point.toward_eye, lobe.normal, 1.0 / ior)) * layers.thickness;
#endif
  let clip = frame.clip_from_eye * vec4f(exit, 1.0);
  let uv = clip.xy / max(clip.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
  // A smooth surface is clear, although its lobe is kept a little rough.
  let roughness = (lobe.roughness - SMOOTHEST) / (1.0 - SMOOTHEST);
  let level = log2(f32(frame.viewport.z)) * roughness * saturate(2.0 * ior - 2.0);
  return mix(smooth_level(uv, floor(level)), smooth_level(uv, floor(level) + 1.0), fract(level));
}

// Its alpha is how much of the pixel the surface and what is behind it cover together.
fn transmitted(point: Point, brdf: Brdf) -> vec4f {
  let ior = factors(FACTORS_GLASS).z;
  var behind = seen_through(point, brdf.base, ior);
#if DISPERSION
  let spread = (ior - 1.0) * 0.025 * factors(FACTORS_GLASS).w;
  behind.r = seen_through(point, brdf.base, ior - spread).r;
  behind.b = seen_through(point, brdf.base, ior + spread).b;
#endif
  var passed = brdf.diffuse * (brdf.let_in * layers.transmission);
#if VOLUME
  passed *= exp(-factors(FACTORS_ABSORPTION).rgb * layers.thickness);
#endif
  passed = layered(brdf, passed, vec3f(0.0), vec3f(0.0));
  return vec4f(behind.rgb * passed, 1.0 - (1.0 - behind.a) * saturate(dot(passed, vec3f(1.0 / 3.0))));
}
