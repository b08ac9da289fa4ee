// Writes what a primitive covers: its depths, or in the second run its number. With FRAGMENTS, a blended one's fragments.
#options DITHERED FRAGMENTS MASKED MULTISAMPLED OBJECT_EFFECTS SECTIONS SHADOW_MAP

@group(1) @binding(8) var<storage, read_write> samples: array<atomic<u32>>;

fn finds_winners() -> bool {
#if SHADOW_MAP FRAGMENTS
  return false;
#else
  return (turn & 1u) != 0u;
#endif
}

// Four samples, evenly spaced in memory.
struct Quad {
  first: u32,
  pitch: u32,
  x: vec4f,
  y: vec4f,
  depth: vec4f,
  covered: vec4<bool>,
}

#if FRAGMENTS
#include list_fragments.wgsl
#else
fn nearest_at(word: u32, x: f32, y: f32) -> u32 {
  return atomicLoad(&samples[word]);
}
#endif

// Reading first costs a wait. It pays only where it saves a mask's test, or a small primitive's second run.
fn reads_first(is_small: bool) -> bool {
#if FRAGMENTS MASKED DITHERED SECTIONS OBJECT_EFFECTS
  return true;
#else
#if SHADOW_MAP
  return false;
#else
  return is_small || finds_winners();
#endif
#endif
}

// Returns whether the primitive may be the nearest so far in any. `change` is its depth's, across and down.
fn put(primitive: Primitive, shape: Triangle, number: u32, quad: Quad, change: vec2f, is_small: bool) -> bool {
  var depth = quad.depth;
  let covered = quad.covered & (depth == saturate(depth));
#if SHADOW_MAP
  depth -= 0.5 * max(abs(change.x), abs(change.y));
#endif
  let bits = bitcast<vec4u>(max(depth, vec4f(1e-37)));  // 0 is empty
  let words = first_pixel() * SAMPLES + quad.first + quad.pitch * vec4u(0u, 1u, 2u, 3u);
  var wins = covered;
  if (reads_first(is_small)) {
    // All four are read before any is used, so that their waits overlap.
    var nearest = vec4u(0xffffffffu);
    if (covered.x) { nearest.x = nearest_at(words.x, quad.x.x, quad.y.x); }
    if (covered.y) { nearest.y = nearest_at(words.y, quad.x.y, quad.y.y); }
    if (covered.z) { nearest.z = nearest_at(words.z, quad.x.z, quad.y.z); }
    if (covered.w) { nearest.w = nearest_at(words.w, quad.x.w, quad.y.w); }
    wins = bits >= nearest;
    if (!any(wins)) {
      return false;
    }
  }
#if MASKED DITHERED SECTIONS OBJECT_EFFECTS
  for (var left = dot(vec4u(wins), vec4u(1u, 2u, 4u, 8u)); left != 0u; left &= left - 1u) {
    let own = vec4u(left & (0u - left)) == vec4u(1u, 2u, 4u, 8u);
    let point = vec2f(dot(vec4f(own), quad.x), dot(vec4f(own), quad.y));
    wins &= !(own & vec4<bool>(has_hole_at(varyings_at(primitive, shape, point, select(1.0, 0.5, SAMPLES > 1u)))));
  }
#endif
#if FRAGMENTS
  add_fragments(number, quad, wins, is_small);
#else
  let written = words + select(0u, places.first_winner, finds_winners());
  let values = select(bits, vec4u(number + 1u), finds_winners());
  if (wins.x) { atomicMax(&samples[written.x], values.x); }
  if (wins.y) { atomicMax(&samples[written.y], values.y); }
  if (wins.z) { atomicMax(&samples[written.z], values.z); }
  if (wins.w) { atomicMax(&samples[written.w], values.w); }
#endif
  return any(wins);
}
