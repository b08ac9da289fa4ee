// Adds what a blended triangle covers to the pixels' lists. A fragment is two words: the primitive's number with a bit
// for each of its samples below it, and the word of the pixel's previous fragment.
#options MULTISAMPLED

#if MULTISAMPLED
@group(1) @binding(15) var solid_depth: texture_multisampled_2d<f32>;
#else
@group(1) @binding(15) var solid_depth: texture_2d<f32>;
#endif

fn nearest_at(word: u32, x: f32, y: f32) -> u32 {
  return bitcast<u32>(textureLoad(solid_depth, frame.viewport.xy + vec2u(vec2f(x, y)), i32(word % SAMPLES)).r);
}

// If not, the hardware draws this frame, and the kernels can stop.
fn has_room_for(primitives: u32) -> bool {
  if (primitives >= 1u << 28u) {
    atomicStore(&samples[FRAGMENT_WORD_OVERFLOWED], 1u);
  }
  return atomicLoad(&samples[FRAGMENT_WORD_OVERFLOWED]) == 0u;
}

fn add_fragment(number: u32, pixel: u32, covered: u32) {
  let stripe = ((pixel * 0x9e3779b9u) >> 16u) % FRAGMENT_WORD_STRIPES;
  let place = atomicAdd(&samples[FRAGMENT_WORD_COUNTERS + stripe * FRAGMENT_WORD_SPACING], 1u);
  if (place >= places.stripe_room) {
    atomicStore(&samples[FRAGMENT_WORD_OVERFLOWED], 1u);
    return;
  }
  let word = places.sample_words + 2u * (stripe * places.stripe_room + place);
  atomicStore(&samples[word], (number << 4u) | covered);
  atomicStore(&samples[word + 1u], atomicExchange(&samples[FRAGMENT_WORD_HEADS + pixel], word));
}

// A small triangle's quad is one pixel.
fn add_fragments(number: u32, quad: Quad, shown: vec4<bool>, is_small: bool) {
  var left = dot(vec4u(shown), vec4u(1u, 2u, 4u, 8u));
  while (left != 0u) {
    let word = quad.first + quad.pitch * firstTrailingBit(left);
    add_fragment(number, word / SAMPLES, select(1u << (word % SAMPLES), left, is_small));
    left &= select(left - 1u, 0u, is_small);
  }
}
