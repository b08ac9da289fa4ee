// A textured particle is a quad. A dot is the one triangle around its circle: half the triangles, for 30% more pixels.
#options ADDITIVE FOG SECTIONS TEXTURED WEIGHTED
#include particles.cpp
#include outputs.wgsl
#include sections.wgsl

@group(1) @binding(0) var<storage> sprites: array<Sprite>;
#if TEXTURED
@group(2) @binding(0) var strip: texture_2d<f32>;
#endif

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) corner: vec2f,  // 1 at the right and top edges
#if TEXTURED
  @location(1) @interpolate(flat) look: vec3u,
#else
  @location(1) @interpolate(flat) look: vec2u,
#endif
#if FOG SECTIONS WEIGHTED
  @location(2) position: vec3f,
#endif
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first_sprite: u32) -> Varyings {
  var out: Varyings;
#if TEXTURED
  let sprite = sprites[first_sprite + index / 4u];
  out.corner = select(vec2f(-1.0), vec2f(1.0), (vec2u(index) & vec2u(1u, 2u)) != vec2u(0u));
  out.look = vec3u(sprite.red_green, sprite.blue_alpha, sprite.cell_and_cells);
#else
  let sprite = sprites[first_sprite + index / 3u];
  out.corner = vec2f((f32(index % 3u) - 1.0) * 1.7320508, select(-1.0, 2.0, index % 3u == 1u));
  out.look = vec2u(sprite.red_green, sprite.blue_alpha);
#endif
  let position = sprite.center + out.corner.x * sprite.right + out.corner.y * sprite.upward;
  out.clip = frame.clip_from_eye * vec4f(position, 1.0);
#if FOG SECTIONS WEIGHTED
  out.position = position;
#endif
  return out;
}

@fragment
fn fragment(in: Varyings) -> Targets {
  var color = vec4f(unpack2x16float(in.look.x), unpack2x16float(in.look.y));
#if TEXTURED
  let cells = f32(in.look.z >> 16u);
  let uv = in.corner * vec2f(0.5, -0.5) + 0.5;
  let margin = min(0.5 * cells / f32(textureDimensions(strip).x), 0.5);  // keeps the next cell out of the filter
  color *= textureSample(strip, smooth_sampler, vec2f((f32(in.look.z & 0xffffu) + clamp(uv.x, margin, 1.0 - margin)) / cells, uv.y));
#else
  let inside = saturate(1.0 - dot(in.corner, in.corner));
  color.a *= inside * inside;
#endif
#if SECTIONS
  if (is_cut(in.position)) {
    discard;
  }
#endif
  var shown = unlit(color.rgb, color.a);
#if ADDITIVE
  shown.cover = 0.0;
#endif
#if FOG
  shown = fogged(shown, in.position);
#endif
#if WEIGHTED
  return weighted(to_targets(shown), in.position);
#else
  return to_targets(shown);
#endif
}
