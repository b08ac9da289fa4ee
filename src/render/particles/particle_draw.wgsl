// A textured particle is a quad. A dot is the one triangle around its circle: half the triangles, for 30% more pixels.
#options FOG SECTIONS TEXTURED WEIGHTED
#include particle_look.wgsl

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
  var position = vec3f(0.0);
#if FOG SECTIONS
  position = in.position;
#endif
#if TEXTURED
  let shown = particle_look(in.corner, in.look, position);
#else
  let shown = particle_look(in.corner, vec3u(in.look, 0u), position);
#endif
#if SECTIONS
  if (is_cut(position)) {
    discard;
  }
#endif
#if WEIGHTED
  return weighted(to_targets(shown), in.position);
#else
  return to_targets(shown);
#endif
}
