// The difference of two positions that are each the sum of two floats. The large parts must cancel before anything is
// rounded, but WGSL lets a compiler regroup sums, and Metal's does. None can regroup through `zero`, if that comes from
// a buffer.
fn split_difference(high: vec3f, low: vec3f, other_high: vec3f, other_low: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(high - other_high) | vec3u(zero)) + (low - other_low);
}
