// Under a fixed step: writes each object's pose between its last two, for every later pass to read.
#include chunk_bounds.wgsl
#include split_position.wgsl

@group(0) @binding(0) var<storage> chunks: array<u32>;
@group(0) @binding(5) var<storage> earlier: array<Object>;
@group(0) @binding(6) var<storage> latest: array<Object>;
@group(0) @binding(7) var<uniform> blend: f32;

// The rotation whose first axis is the basis's, and whose second lies in the plane of its first two; or zeros.
fn rotation_of(basis: mat3x3f) -> mat3x3f {
  let x = basis[0] / max(length(basis[0]), 1e-30);
  let across = cross(x, basis[1]);
  if (!(length(across) > 1e-6 * length(basis[1]))) {
    return mat3x3f();
  }
  let z = normalize(across);
  return mat3x3f(x, cross(z, x), z);
}

// Of a rotation. Each row below is the quaternion times one of its own parts, and the longest is the most exact.
fn quaternion_of(m: mat3x3f) -> vec4f {
  let squares = 1.0 + vec4f(m[0].x - m[1].y - m[2].z, m[1].y - m[0].x - m[2].z, m[2].z - m[0].x - m[1].y, m[0].x + m[1].y + m[2].z);
  let sums = vec3f(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
  let turns = vec3f(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
  let most = max(max(squares.x, squares.y), max(squares.z, squares.w));
  var scaled = vec4f(turns, squares.w);
  scaled = select(scaled, vec4f(squares.x, sums.z, sums.y, turns.x), squares.x == most);
  scaled = select(scaled, vec4f(sums.z, squares.y, sums.x, turns.y), squares.y == most);
  scaled = select(scaled, vec4f(sums.y, sums.x, squares.z, turns.z), squares.z == most);
  return normalize(scaled);
}

fn turned(by: vec4f, vector: vec3f) -> vec3f {
  return vector + 2.0 * cross(by.xyz, cross(by.xyz, vector) + by.w * vector);
}

// As blend_bases in interpolation.cpp.
fn blend_bases(start: mat3x3f, end: mat3x3f) -> mat3x3f {
  let first = rotation_of(start);
  let last = rotation_of(end);
  if (determinant(first) * determinant(last) < 0.5) {
    return start * (1.0 - blend) + end * blend;
  }
  let a = quaternion_of(first);
  let b = quaternion_of(last);
  let turn = normalize(mix(a, select(b, -b, dot(a, b) < 0.0), blend));
  let rest = transpose(first) * start * (1.0 - blend) + transpose(last) * end * blend;
  return mat3x3f(turned(turn, rest[0]), turned(turn, rest[1]), turned(turn, rest[2]));
}

@compute @workgroup_size(WORKGROUP)
fn interpolate(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let chunk = chunks[group.x];
  let before = earlier[chunk * WORKGROUP + lane];
  var object = latest[chunk * WORKGROUP + lane];
  let high = position_high(object);
  let zero = chunk >> 31u;  // there are never so many chunks
  object.position_low += split_difference(position_high(before), before.position_low, high, object.position_low, zero) * (1.0 - blend);
  if (blend < 1.0 && (any(before.row_x.xyz != object.row_x.xyz) || any(before.row_y.xyz != object.row_y.xyz) ||
                      any(before.row_z.xyz != object.row_z.xyz))) {
    let rows = transpose(blend_bases(basis_of(before), basis_of(object)));
    object.row_x = vec4f(rows[0], high.x);
    object.row_y = vec4f(rows[1], high.y);
    object.row_z = vec4f(rows[2], high.z);
  }
  objects[chunk * WORKGROUP + lane] = object;
  store_bounds(chunk, lane, object);
}
