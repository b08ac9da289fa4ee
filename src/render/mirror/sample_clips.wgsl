// Reads a clip's channels. animation/sampler.cpp does the same on the CPU, and a test holds the two together.
#include clip_table.hpp

@group(0) @binding(4) var<storage> clips: array<u32>;

fn number_at(word: u32) -> f32 {
  return bitcast<f32>(clips[word]);
}

// Whoever wants fewer than four numbers ignores the rest.
fn numbers_at(word: u32) -> vec4f {
  return bitcast<vec4f>(vec4u(clips[word], clips[word + 1u], clips[word + 2u], clips[word + 3u]));
}

// The short way, at a constant speed. See transform.hpp.
fn slerp(start: vec4f, end: vec4f, part: f32) -> vec4f {
  let cosine = dot(start, end);
  let gap = abs(cosine) - 1.0;
  var shares = vec2f(1.0 - part, part);
  if (gap > -0.1) {
    let square = shares * shares;
    let third = 1.0 + (square - 9.0) * (gap / 21.0);
    let second = 1.0 + (square - 4.0) * (gap * 0.1) * third;
    shares *= 1.0 + (square - 1.0) * (gap / 3.0) * second;
  } else {
    shares = sin(shares * acos(abs(cosine)));
  }
  return normalize(start * shares.x + end * select(shares.y, -shares.y, cosine < 0.0));
}

// A clip at one time.
struct Moment {
  clip: u32,
  time: f32,
  slack: f32,  // how early rounding may have made the time, which would miss a step
  weight: f32,
}

// A bone's channels follow each other in this order.
const POSITIONS = 0u;
const ROTATIONS = 1u;
const SCALES = 2u;
const WEIGHTS = 3u;

// RIG_ABSENT if the clip leaves the bone alone.
fn channels_of(clip: u32, rank: u32) -> u32 {
  let index = rank - clips[clip + CLIP_HEADER_FIRST_RANK];
  if (rank == RIG_ABSENT || index >= clips[clip + CLIP_HEADER_RANKS]) {
    return RIG_ABSENT;
  }
  return clips[clip + CLIP_HEADER_WORDS + index];
}

// From `component` on. It is `stored` where the clip has no keys.
fn value_of(channels: u32, property: u32, component: u32, moment: Moment, stored: vec4f) -> vec4f {
  let channel = select(channels + property * CLIP_CHANNEL_WORDS, 0u, channels == RIG_ABSENT);
  let keys = clips[channel + CLIP_CHANNEL_KEYS];
  let width = clips[channel + CLIP_CHANNEL_WIDTH];
  if (channels == RIG_ABSENT || keys == 0u || component >= width) {
    return stored;
  }
  let values = clips[channel + CLIP_CHANNEL_VALUES] + component;
  if (keys == 1u) {
    return numbers_at(values);
  }
  let times = clips[channel + CLIP_CHANNEL_TIMES];
  let kind = clips[channel + CLIP_CHANNEL_INTERPOLATION];
  let time = moment.time + select(0.0, moment.slack, kind == RIG_STEP);
  var key = 0u;
  for (var end = keys; end - key > 1u;) {
    let middle = (key + end) / 2u;
    let reached = number_at(times + middle) <= time;
    key = select(key, middle, reached);
    end = select(middle, end, reached);
  }
  let next = min(key + 1u, keys - 1u);
  let seconds = number_at(times + next) - number_at(times + key);
  let part = select(saturate((time - number_at(times + key)) / seconds), 0.0, next == key || kind == RIG_STEP);
  if (kind == RIG_CUBIC) {  // glTF 2.0, appendix C
    let start = numbers_at(values + (3u * key + 1u) * width);
    let rise = part * part * (3.0 - 2.0 * part);
    let tangents = numbers_at(values + (3u * key + 2u) * width) * (part - 1.0) + numbers_at(values + 3u * next * width) * part;
    let value = mix(start, numbers_at(values + (3u * next + 1u) * width), rise) + tangents * (seconds * part * (part - 1.0));
    return select(value, normalize(select(start, value, dot(value, value) > 1e-30)), property == ROTATIONS);
  }
  let start = numbers_at(values + key * width);
  let end = numbers_at(values + next * width);
  if (part == 0.0) {
    return start;
  }
  if (property == ROTATIONS) {
    return slerp(start, end, part);
  }
  return mix(start, end, part);
}
