// FlatDepth::lower_bound: with CHECKS, offers a guess to the depth test; without, keeps the guesses that failed it.
#options CHECKS
#include fullscreen.wgsl

@group(0) @binding(0) var centres: texture_2d<f32>;
@group(0) @binding(1) var too_near: texture_2d<f32>;

// A little behind the farthest of the nine centres around, between which all of the pixel's samples lie.
fn guess(pixel: vec2i) -> f32 {
  let last = vec2i(textureDimensions(centres)) - 1;
  var farthest = 1.0;
  for (var index = 0; index < 9; index++) {
    farthest = min(farthest, textureLoad(centres, clamp(pixel + vec2i(index % 3, index / 3) - 1, vec2i(0), last), 0).r);
  }
  return farthest * 0.9999;
}

#if CHECKS
struct Offer {
  @location(0) mark: f32,
  @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(in: Covered) -> Offer {
  return Offer(1.0, guess(vec2i(in.clip.xy)));
}
#else
@fragment
fn fragment(in: Covered) -> @builtin(frag_depth) f32 {
  let pixel = vec2i(in.clip.xy);
  return select(guess(pixel), 0.0, textureLoad(too_near, pixel, 0).r > 0.0);
}
#endif
