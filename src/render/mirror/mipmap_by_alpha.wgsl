// Halves a texture whose alpha is coverage. Colours count by their alpha, so that clear texels tint nothing.
#include mipmap_pass.wgsl

// It wraps, as a sampler may.
fn texel_at(place: vec2i, size: vec2i) -> vec4f {
  return textureLoad(finer, (place + 2 * size) % size, 0);
}

@fragment
fn fragment(in: Halved) -> @location(0) vec4f {
  let size = vec2f(in.finer_size);
  let span = size / max(floor(size / 2.0), vec2f(1.0));
  let low = floor(in.clip.xy) * span;
  let first = 2 * vec2i(in.clip.xy);
  var plain = vec4f(0.0);
  var weighted = vec4f(0.0);
  // A box filter, which reaches a third texel along an odd side.
  for (var index = 0; index < 9; index++) {
    let place = first + vec2i(index % 3, index / 3);
    let share = max(min(vec2f(place + 1), low + span) - max(vec2f(place), low), vec2f(0.0)) / span;
    let texel = texel_at(place, vec2i(size));
    plain += share.x * share.y * texel;
    weighted += share.x * share.y * texel.a * vec4f(texel.rgb, 1.0);
  }
  // A sampler mixes a clear texel with its neighbours, so it takes their colour.
  if (weighted.a == 0.0) {
    for (var index = 0; index < 36; index++) {
      let texel = texel_at(first + vec2i(index % 6, index / 6) - 2, vec2i(size));
      weighted += texel.a * vec4f(texel.rgb, 1.0);
    }
  }
  return select(plain, vec4f(weighted.rgb / max(weighted.a, 1e-20), plain.a), weighted.a > 0.0);
}
