#include frame.wgsl
#include objects.wgsl

@group(1) @binding(0) var<storage> objects: array<Object>;

struct Vertex {
  @location(0) item: vec3u,  // key, slot, and material with level
  @location(1) position: vec3f,
#if NORMALS
  @location(2) normal: vec4f,
#endif
#if TANGENTS
  @location(3) tangent: vec4f,
#endif
#if UV0
  @location(4) uv0: vec2f,
#endif
#if UV1
  @location(5) uv1: vec2f,
#endif
#if COLORS
  @location(6) color: vec4f,
#endif
}

struct Varyings {
  @builtin(position) @invariant clip: vec4f,
  @location(0) @interpolate(flat) material_and_color: vec3u,
#if LIT DATA
  @location(1) position: vec3f,
#endif
#if NORMALS
  @location(2) normal: vec3f,
#endif
#if TANGENTS
  @location(3) tangent: vec4f,
#endif
#if UV0
  @location(4) uv0: vec2f,
#endif
#if UV1
  @location(5) uv1: vec2f,
#endif
#if COLORS
  @location(6) color: vec4f,
#endif
#if DATA SHOW_LEVEL SHOW_BATCH
  @location(7) @interpolate(flat) identity: vec2u,
#endif
}

// A vector of length 0 stays one.
fn unit(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

#if MIRRORED
const HANDEDNESS = -1.0;
#else
const HANDEDNESS = 1.0;
#endif

@vertex
fn vertex(in: Vertex) -> Varyings {
  let object = &objects[in.item.y];
  let x = (*object).row_x;
  let y = (*object).row_y;
  let z = (*object).row_z;
  let rows = mat3x3f(x.xyz, y.xyz, z.xyz);
  let position = in.position * rows + eye_from_world(vec3f(x.w, y.w, z.w), (*object).position_low);

  var out: Varyings;
  out.clip = frame.clip_from_eye * vec4f(position, 1.0);
  out.material_and_color = vec3u(in.item.z & 0x0fffffffu, (*object).color);
#if LIT DATA
  out.position = position;
#endif
#if NORMALS
  // The cofactors are the inverse transpose times the determinant, and exist when a scale is 0.
  let cofactors = mat3x3f(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
  out.normal = HANDEDNESS * unit(in.normal.xyz * cofactors);
#endif
#if TANGENTS
  out.tangent = vec4f(unit(in.tangent.xyz * rows), HANDEDNESS * in.tangent.w);
#endif
#if UV0
  out.uv0 = in.uv0;
#endif
#if UV1
  out.uv1 = in.uv1;
#endif
#if COLORS
  out.color = in.color;
#endif
#if DATA
  out.identity = vec2u((*object).id, (*object).label);
#endif
#if SHOW_LEVEL SHOW_BATCH
  out.identity = vec2u(in.item.x >> frame.batch_shift, in.item.z >> 28u);
#endif
  return out;
}
