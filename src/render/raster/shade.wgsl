// Shades the samples that one batch has won on one page, once for each triangle in a pixel.
#options ATLAS MULTISAMPLED
#include shade_primitive.wgsl

#if MULTISAMPLED
@group(1) @binding(8) var<storage> samples: array<vec4u>;
#else
@group(1) @binding(8) var<storage> samples: array<u32>;
#endif

fn are_within(numbers: vec4u, range: vec3u) -> vec4<bool> {
  return numbers - range.x < vec4u(range.y - range.x);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
#if ATLAS
  view = id.z;
#endif
  let first = range_at(turn / 4u);
  let second = select(vec3u(0u), range_at(turn / 4u + places.ranges_in_a_phase), (turn & 1u) != 0u);
  if (any(id.xy >= frame.viewport.zw) || (first.x == first.y && second.x == second.y)) {
    return;
  }
  let numbers = vec4u(samples[places.first_winner / SAMPLES + first_pixel() + id.y * frame.viewport.z + id.x]) - 1u;
  var left = are_within(numbers, first) | are_within(numbers, second);
  while (any(left)) {
    let number = select(select(select(numbers.w, numbers.z, left.z), numbers.y, left.y), numbers.x, left.x);
    let own = numbers == vec4u(number);
    left &= !own;
    let out = shade_primitive(number, id.xy, own);
    for (var index = 0u; index < SAMPLES; index++) {
      if (own[index]) {
        store_targets(plane_texel(id.xy, index), out);
      }
    }
  }
}
