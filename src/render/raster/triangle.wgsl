// A triangle on the screen, in pixels from the viewport's top left.
// Corners snap to 1/256 of a pixel, as the hardware's do. One that is behind the eye or far off the screen keeps its
// homogeneous coordinates, so nothing needs clipping: Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous
// Coordinates", 1997.
#options DATA
#include frame.wgsl

// Each vector has the three corners, or the edges that face them.
struct Triangle {
  x: vec3f,
  y: vec3f,
  z: vec3f,
  h: vec3f,  // 1 for a snapped corner
  snapped: bool,
}

fn least(values: vec3f) -> f32 {
  return min(values.x, min(values.y, values.z));
}

// For a whole number from 0 to 2^23. It is four times as fast as a conversion.
fn whole(value: f32) -> u32 {
  return bitcast<u32>(value + 8388608.0) - 0x4b000000u;
}

// x, y and z.
fn snapped_point(clip: vec4f) -> vec3f {
  let half_size = 128.0 * vec2f(frame.viewport.zw);
  let point = clip.xyz * (1.0 / clip.w);
  var steps = fma(point.xy, half_size * vec2f(1.0, -1.0), half_size);
#if !DATA
  // Captured depths are interpolated between the true corners, as snapping would move them by 1e-5 and more.
  steps = round(steps);
#endif
  return vec3f(steps / 256.0, point.z);
}

// A power of two, which changes no sign, so that products cannot overflow.
fn homogeneous_scale(clip: vec4f) -> f32 {
  let largest = max(max(abs(clip.x), abs(clip.y)), max(abs(clip.w), 1e-30));
  return bitcast<f32>(0x7e000000u - (bitcast<u32>(largest) & 0x7f800000u));
}

fn homogeneous_point(clip: vec4f) -> vec4f {
  return vec4f((clip.xy * vec2f(1.0, -1.0) + clip.w) * (0.5 * vec2f(frame.viewport.zw)), clip.zw) * homogeneous_scale(clip);
}

fn triangle_of(a: vec4f, b: vec4f, c: vec4f) -> Triangle {
  let points = transpose(mat3x3f(snapped_point(a), snapped_point(b), snapped_point(c)));
  let snaps = (vec3f(a.w, b.w, c.w) > vec3f(0.0)) & (max(abs(points[0]), abs(points[1])) < vec3f(32768.0));
  if (all(snaps)) {
    return Triangle(points[0], points[1], points[2], vec3f(1.0), true);
  }
  let whole = transpose(mat3x4f(homogeneous_point(a), homogeneous_point(b), homogeneous_point(c)));
  return Triangle(select(whole[0], points[0], snaps), select(whole[1], points[1], snaps), select(whole[2], points[2], snaps),
                  select(whole[3], vec3f(1.0), snaps), false);
}

// Each is the difference of two products.
fn edges_at(shape: Triangle, point: vec2f) -> vec3f {
  let x = shape.x - point.x * shape.h;
  let y = shape.y - point.y * shape.h;
  return x.yzx * y.zxy - x.zxy * y.yzx;
}

// How they change across and down.
fn edge_slopes(shape: Triangle) -> mat2x3f {
  return mat2x3f(shape.h.zxy * shape.y.yzx - shape.h.yzx * shape.y.zxy, shape.x.zxy * shape.h.yzx - shape.x.yzx * shape.h.zxy);
}

// Twice its area if it is snapped. Above 0 if it winds clockwise in the picture.
fn signed_area(shape: Triangle) -> f32 {
  if (shape.snapped) {
    return (shape.x.y - shape.x.x) * (shape.y.z - shape.y.x) - (shape.x.z - shape.x.x) * (shape.y.y - shape.y.x);
  }
  return dot(edges_at(shape, 0.5 * vec2f(frame.viewport.zw)), shape.h);
}

fn edge_slopes_at(shape: Triangle, point: vec2f) -> mat2x3f {
  return edge_slopes(shape);
}

// What turns edge functions into weights that follow the perspective.
fn corner_scales(primitive: Primitive, shape: Triangle) -> vec3f {
  let inverses = 1.0 / vec3f(primitive.a.clip.w, primitive.b.clip.w, primitive.c.clip.w);
  if (shape.snapped) {
    return inverses;
  }
  let scales = vec3f(homogeneous_scale(primitive.a.clip), homogeneous_scale(primitive.b.clip), homogeneous_scale(primitive.c.clip));
  return select(scales, inverses, shape.h == vec3f(1.0));
}
