// What a particle shows at one point. With TEXTURED, the including file declares `strip`.
#options ADDITIVE TEXTURED
#include particles.cpp
#include outputs.wgsl
#include sections.wgsl

// `corner` is 1 at the sprite's right and top edges. `look` is its two words of colour, and `cell_and_cells`.
fn particle_look(corner: vec2f, look: vec3u, position: vec3f) -> Shown {
  var color = vec4f(unpack2x16float(look.x), unpack2x16float(look.y));
#if TEXTURED
  let cells = f32(look.z >> 16u);
  let uv = corner * vec2f(0.5, -0.5) + 0.5;
  let margin = min(0.5 * cells / f32(textureDimensions(strip).x), 0.5);  // keeps the next cell out of the filter
  color *= textureSampleLevel(strip, smooth_sampler, vec2f((f32(look.z & 0xffffu) + clamp(uv.x, margin, 1.0 - margin)) / cells, uv.y), 0.0);
#else
  let inside = saturate(1.0 - dot(corner, corner));
  color.a *= inside * inside;
#endif
  var shown = unlit(color.rgb, color.a);
#if ADDITIVE
  shown.cover = 0.0;
#endif
  return fogged(shown, position);
}
