// Shades each pixel's fragments, and blends them in the order of their numbers, which is the hardware's order.
#options CLAMPS HDR SURFACE_TARGET
#include shade_primitive.wgsl

@group(1) @binding(8) var<storage, read_write> samples: array<u32>;

const NO_FRAGMENT = 0xffffffffu;
// Ordering a list takes time by the square of its length.
const LONGEST_LIST = 512u;

// The four lowest fragments above `done`, in rising order. One that was listed twice counts once.
fn next_fragments(head: u32, done: u32) -> vec4u {
  var lowest = vec4u(NO_FRAGMENT);
  var length = 0u;
  for (var word = head; word != 0u; word = samples[word + 1u]) {
    let fragment = samples[word];
    if (fragment > done && all(lowest != vec4u(fragment))) {
      lowest = min(lowest, max(vec4u(0u, lowest.xyz), vec4u(fragment)));
    }
    length++;
    if (length > LONGEST_LIST) {
      samples[FRAGMENT_WORD_OVERFLOWED] = 1u;
      return vec4u(NO_FRAGMENT);
    }
  }
  return lowest;
}

// As set_targets has the hardware do it.
fn blended(source: Targets, behind: Targets) -> Targets {
  var out = source;
#if CLAMPS
  out.color = saturate(source.color);
#endif
  out.color += behind.color * (1.0 - out.color.a);
#if HDR
  out.second += behind.second * (1.0 - source.second.a);
#endif
#if SURFACE_TARGET
  out.surface = max(source.surface, behind.surface);
#endif
  return out;
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= frame.viewport.zw) || samples[FRAGMENT_WORD_OVERFLOWED] != 0u) {
    return;
  }
  let head = samples[FRAGMENT_WORD_HEADS + id.y * frame.viewport.z + id.x];
  if (head == 0u) {
    return;
  }
  var sums: array<Targets, SAMPLES>;
  var next = next_fragments(head, 0u);
  for (var count = 1u; next.x != NO_FRAGMENT; count++) {
    let own = (vec4u(next.x) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let source = shade_primitive(next.x >> 4u, id.xy, own);
    for (var index = 0u; index < SAMPLES; index++) {
      if (own[index]) {
        sums[index] = blended(source, sums[index]);
      }
    }
    if (count % 4u == 0u) {
      next = next_fragments(head, next.x);
    } else {
      next = vec4u(next.yzw, NO_FRAGMENT);
    }
  }
  for (var index = 0u; index < SAMPLES; index++) {
    store_targets(plane_texel(id.xy, index), sums[index]);
  }
}
