// Puts the compute rasteriser's samples into the frame's attachments, for the passes that draw over them.
// With BLENDS, it lays its blended parts over them.
#options BLENDS CLAMPS MULTISAMPLED
#include raster_layout.hpp
#include fullscreen.wgsl
#include shaded_samples.wgsl

@fragment
#if MULTISAMPLED
fn fragment(in: Covered, @builtin(sample_index) sample: u32) -> Targets {
#else
fn fragment(in: Covered) -> Targets {
  let sample = 0u;
#endif
  let pixel = vec2u(in.clip.xy) - frame.viewport.xy;
#if BLENDS
  if (samples[FRAGMENT_WORD_OVERFLOWED] != 0u || samples[FRAGMENT_WORD_HEADS + pixel.y * frame.viewport.z + pixel.x] == 0u) {
    discard;
  }
  return shaded_sample(pixel, sample);
#else
  let depth = depth_of(pixel, sample);
  if (depth == 0.0) {
    discard;
  }
  var out = shaded_sample(pixel, sample);
  out.depth = depth;
#if CLAMPS
#if !MULTISAMPLED
  out.color = vec4f(nearest_stored(out.color.rgb), out.color.a);  // the hardware rounds less well than resolve.wgsl
#endif
#endif
  return out;
#endif
}
