// Writes the world poses of riders, from their own and their carriers', as world_below in hierarchy.cpp does.
#include chunk_bounds.wgsl

@group(0) @binding(0) var<storage> chunks: array<u32>;
@group(0) @binding(5) var<storage> locals: array<Object>;
@group(0) @binding(6) var<storage> carriers: array<Carrier>;

var<private> zero: u32;  // see split_position.wgsl

fn rounded(value: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(value) | vec3u(zero));
}

struct Sum {
  high: vec3f,
  low: vec3f,
}

// Knuth's two-sum, which keeps what rounding takes off.
fn plus(sum: Sum, term: vec3f) -> Sum {
  let high = rounded(sum.high + term);
  let taken = rounded(high - sum.high);
  return Sum(high, sum.low + rounded(rounded(sum.high - rounded(high - taken)) + rounded(term - taken)));
}

// A product of two such halves, or of what they leave, is exact.
fn upper_half(value: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(value) & vec3u(0xfffff000u));
}

fn plus_product(sum: Sum, one: vec3f, other: vec3f) -> Sum {
  let one_rest = rounded(one - upper_half(one));
  let other_rest = rounded(other - upper_half(other));
  var total = Sum(sum.high, sum.low + one_rest * other_rest);
  total = plus(total, upper_half(one) * upper_half(other));
  total = plus(total, upper_half(one) * other_rest);
  return plus(total, one_rest * upper_half(other));
}

fn carried(object: Object, local: Object, carrier: Carrier) -> Object {
  zero = carrier.zero;
  let offset = position_high(local);
  var sum = Sum(carrier.position_high, carrier.position_low + carrier.basis * (local.position_low + offset * carrier.excess));
  sum = plus_product(sum, carrier.basis[0], offset.xxx);
  sum = plus_product(sum, carrier.basis[1], offset.yyy);
  sum = plus_product(sum, carrier.basis[2], offset.zzz);
  sum = plus(Sum(sum.high, vec3f(0.0)), sum.low);
  var rows = transpose(carrier.basis * basis_of(local));
  let exponents = bitcast<vec3u>(sum.high + rows[0] + rows[1] + rows[2]) & vec3u(0x7f800000u);
  if (any(exponents == vec3u(0x7f800000u))) {  // it overflowed
    sum = Sum(carrier.position_high, carrier.position_low);
    rows = mat3x3f();
  }
  var moved = object;
  moved.row_x = vec4f(rows[0], sum.high.x);
  moved.row_y = vec4f(rows[1], sum.high.y);
  moved.row_z = vec4f(rows[2], sum.high.z);
  moved.position_low = sum.low;
  return moved;
}

@compute @workgroup_size(WORKGROUP)
fn carry(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slot = chunks[group.x] * WORKGROUP + lane;
  let local = locals[slot];
  var object = objects[slot];
  if (local.pose != 0u) {
    object = carried(object, local, carriers[local.pose - 1u]);
    objects[slot] = object;
  }
  store_bounds(chunks[group.x], lane, object);
}
