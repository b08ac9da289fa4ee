// What the hardware does between the vertex and the fragment stage.
#options COLORS CURVED CUSTOM0 CUSTOM1 DATA MOTION NORMALS OBJECT_EFFECTS OWN_SURFACE POINTS POSITION TANGENTS UV0 UV1
#if CURVED
#include ray_triangle.wgsl
#else
#include triangle.wgsl
#endif

// Of the second and the third corner.
fn corner_weights(shares: vec3f) -> vec2f {
  let sum = shares.x + shares.y + shares.z;
  return select(shares.yz / sum, vec2f(1.0 / 3.0), sum == 0.0);
}

// Also sets `given_slopes`, for steps of `reach` pixels.
fn varyings_at(primitive: Primitive, shape: Triangle, point: vec2f, reach: f32) -> Varyings {
  let a = primitive.a;
  var out = a;
  out.clip = vec4f(floor(point) + 0.5 + vec2f(frame.viewport.xy), 0.0, 1.0);
#if !POINTS
  let b = primitive.b;
  let c = primitive.c;
  let scales = corner_scales(primitive, shape);
  let shares = edges_at(shape, point) * scales;
  let slopes = edge_slopes_at(shape, point) * reach;
  var weights = corner_weights(shares);
  let steps = mat2x2f(corner_weights(shares + slopes[0] * scales) - weights, corner_weights(shares + slopes[1] * scales) - weights);
#if DATA
  weights = clamp(weights, vec2f(-0.25), vec2f(1.25));  // a sliver's sample may lie outside its true corners
#endif
#if POSITION
  let sides = mat2x3f(b.position - a.position, c.position - a.position);
  out.position += sides * weights;
  given_slopes.position = sides * steps;
#endif
#if UV0
  let sides0 = mat2x2f(b.uv0 - a.uv0, c.uv0 - a.uv0);
  out.uv0 += sides0 * weights;
  given_slopes.uv0 = sides0 * steps;
#endif
#if UV1
  let sides1 = mat2x2f(b.uv1 - a.uv1, c.uv1 - a.uv1);
  out.uv1 += sides1 * weights;
  given_slopes.uv1 = sides1 * steps;
#endif
#if NORMALS
  out.normal += mat2x3f(b.normal - a.normal, c.normal - a.normal) * weights;
#endif
#if TANGENTS
  out.tangent += mat2x4f(b.tangent - a.tangent, c.tangent - a.tangent) * weights;
#endif
#if COLORS
  out.color += mat2x4f(b.color - a.color, c.color - a.color) * weights;
#endif
#if CUSTOM0
  out.custom0 += mat2x4f(b.custom0 - a.custom0, c.custom0 - a.custom0) * weights;
#endif
#if CUSTOM1
  out.custom1 += mat2x4f(b.custom1 - a.custom1, c.custom1 - a.custom1) * weights;
#endif
#if OWN_SURFACE
  out.local_position += mat2x3f(b.local_position - a.local_position, c.local_position - a.local_position) * weights;
#endif
#if OBJECT_EFFECTS
  out.flash_and_dissolve += mat2x2f(b.flash_and_dissolve - a.flash_and_dissolve, c.flash_and_dissolve - a.flash_and_dissolve) * weights;
#endif
#if MOTION
  out.previous_clip += mat2x3f(b.previous_clip - a.previous_clip, c.previous_clip - a.previous_clip) * weights;
#endif
#endif
  return out;
}
