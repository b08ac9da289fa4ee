// A triangle under a curved lens, in view space. A pixel's ray is tested against the planes through the eye and each
// edge, so nothing is projected. Its functions are those of triangle.wgsl.
#include lens_rays.wgsl

struct Triangle {
  planes: mat3x3f,  // each faces a corner
  normal: vec3f,
  volume: f32,
}

// The triangle across the edge gets exactly the opposite, which leaves no pinhole.
fn plane_through(a: vec3f, b: vec3f) -> vec3f {
  return cross(a + b, b - a);
}

fn triangle_of(a: vec4f, b: vec4f, c: vec4f) -> Triangle {
  let normal = cross(b.xyz - a.xyz, c.xyz - a.xyz);
  return Triangle(mat3x3f(plane_through(b.xyz, c.xyz), plane_through(c.xyz, a.xyz), plane_through(a.xyz, b.xyz)), normal, dot(normal, a.xyz));
}

fn edges_at(shape: Triangle, point: vec2f) -> vec3f {
  return ray_at(point) * shape.planes;
}

fn edge_slopes_at(shape: Triangle, point: vec2f) -> mat2x3f {
  return transpose(shape.planes) * ray_slopes(vec2u(point));
}

fn signed_area(shape: Triangle) -> f32 {
  return shape.volume;
}

fn corner_scales(primitive: Primitive, shape: Triangle) -> vec3f {
  return vec3f(1.0);
}
