// The mean of a pixel's shaded samples, with the sky in those that are empty: its colour, light and surface.
#options CLAMPS HDR SURFACE_TARGET
#include shaded_samples.wgsl
#include sky.wgsl

fn columns_of(targets: Targets) -> mat3x4f {
  var columns = mat3x4f(targets.color, vec4f(0.0), vec4f(0.0));
#if CLAMPS
  columns[0] = saturate(targets.color);  // as an attachment of eight bits does, before its samples are averaged
#endif
#if HDR
  columns[1] = targets.second;
#endif
#if SURFACE_TARGET
  columns[2] = targets.surface;
#endif
  return columns;
}

fn resolved_at(pixel: vec2u) -> mat3x4f {
  var sums = mat3x4f();
  var empty = 0.0;
  for (var sample = 0u; sample < SAMPLES; sample++) {
    if (depth_of(pixel, sample) > 0.0) {
      sums += columns_of(shaded_sample(pixel, sample));
    } else {
      empty += 1.0;
    }
  }
  if (empty > 0.0) {
    let centre = vec2f(pixel) + 0.5;
    sums += columns_of(background_at(centre / vec2f(frame.viewport.zw), centre + vec2f(frame.viewport.xy))) * empty;
  }
  return sums * (1.0 / f32(SAMPLES));
}
