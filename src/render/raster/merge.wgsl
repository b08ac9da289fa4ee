// Puts the compute rasteriser's samples into the frame's attachments, for the passes that draw over them.
#options MULTISAMPLED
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
  let depth = depth_of(pixel, sample);
  if (depth == 0.0) {
    discard;
  }
  var out = shaded_sample(pixel, sample);
  out.depth = depth;
  return out;
}
