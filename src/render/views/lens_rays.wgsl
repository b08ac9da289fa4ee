// A curved lens's rays in view space, as lens_rays.cpp lays them out: one for each pixel's centre, with a border of one
// pixel, and then a quadtree of spheres around them. A ray's w is 0 outside the image circle.
#include frame.wgsl

@group(0) @binding(15) var<storage> rays: array<vec4f>;

fn bordered_ray(place: vec2u) -> vec4f {
  return rays[frame.first_ray + place.y * (frame.viewport.z + 2u) + place.x];
}

fn centre_ray(pixel: vec2u) -> vec4f {
  return bordered_ray(pixel + 1u);
}

fn ray_at(point: vec2f) -> vec3f {
  let low = vec2u(point + 0.5);
  let share = point + 0.5 - vec2f(low);
  return unit(mix(mix(bordered_ray(low).xyz, bordered_ray(low + vec2u(1u, 0u)).xyz, share.x),
                  mix(bordered_ray(low + vec2u(0u, 1u)).xyz, bordered_ray(low + 1u).xyz, share.x), share.y));
}

// How it changes across and down.
fn ray_slopes(pixel: vec2u) -> mat2x3f {
  return 0.5 * mat2x3f(bordered_ray(pixel + vec2u(2u, 1u)).xyz - bordered_ray(pixel + vec2u(0u, 1u)).xyz,
                       bordered_ray(pixel + vec2u(1u, 2u)).xyz - bordered_ray(pixel + vec2u(1u, 0u)).xyz);
}

// A cell is 2^level pixels a side. The levels run from 1 to the top, which has one cell.
fn ray_cells_at(level: u32) -> vec2u {
  return ((frame.viewport.zw - 1u) >> vec2u(level)) + 1u;
}

fn top_ray_level() -> u32 {
  return firstLeadingBit(max(max(frame.viewport.z, frame.viewport.w), 32u) - 1u) + 1u;
}

fn first_ray_cell(level: u32) -> u32 {
  var start = frame.first_ray + (frame.viewport.z + 2u) * (frame.viewport.w + 2u);
  for (var below = 1u; below < level; below++) {
    start += ray_cells_at(below).x * ray_cells_at(below).y;
  }
  return start;
}
