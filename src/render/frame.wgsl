#include clock.wgsl
#include split_position.wgsl

// FrameUniforms in frame_uniforms.hpp. "Eye space" has the world's axes, and its origin at the camera.
struct Frame {
  clip_from_eye: mat4x4f,
  planes: array<vec4f, 6>,
  origin_high: vec3f,
  layers: u32,
  origin_low: vec3f,
  options: u32,
  forward: vec3f,
  batch_shift: u32,  // where an item's key holds its batch
  toward_eye: vec3f,  // from a point p, the eye lies along toward_eye - perspective * p
  perspective: f32,
  level_point: vec3f,
  hysteresis: f32,
  pixel_size: vec2f,  // at distance d, a pixel is x * d + y wide
  level_error: f32,
  level_bias: f32,
  picture_height: f32,
  min_pixels: f32,
  near_depth: f32,
  depth_scale: f32,
  toward_sun: vec3f,
  lamp_count: u32,
  sun_color: vec3f,
  exposure: f32,
  ambient: vec3f,
  sample_reach: f32,  // how far from a pixel's centre its samples lie
  background: vec4f,
  viewport: vec4u,
  eye_from_clip: mat4x4f,
  previous_clip_from_eye: mat4x4f,
  sections: array<vec4f, 6>,
  section_count: u32,
  time: f32,
  jitter: vec2f,
  metres_per_unit: f32,
  texel: f32,  // of the shadow map being drawn, at a clip w of 1
  sprite_clocks: vec2f,  // the scene's and the real one, since their epochs
  eye_travel: f32,  // since the view's last frame
  dither: f32,
  min_opacity: f32,  // of what counts in depth, normals, ids and labels
  zero: u32,
  clock: Clock,
  unlimited_range_scale: f32,  // for the inverse range squared of lights that have none of their own
  pyramid: array<vec4u, 16>,  // each level's first texel, width and height
}

const CULLS = 1u;
const SKIPS_CHUNKS = 2u;
const OCCLUDES = 4u;
const CHOOSES_LEVELS = 8u;
const CAPTURES = 16u;
const REPLAYS = 32u;
const SEEDS = 64u;
const FULL_DETAIL = 128u;

@group(0) @binding(0) var<uniform> frame: Frame;

fn has_option(option: u32) -> bool {
  return (frame.options & option) != 0u;
}

fn scene_clock() -> Clock {
  return frame.clock;
}

fn eye_from_world(high: vec3f, low: vec3f) -> vec3f {
  return split_difference(high, low, frame.origin_high, frame.origin_low, frame.zero);
}

fn eye_point(clip: vec2f, depth: f32) -> vec3f {
  let point = frame.eye_from_clip * vec4f(clip, depth, 1.0);
  return point.xyz / point.w;
}

// A vector of length 0 stays one.
fn unit(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}
