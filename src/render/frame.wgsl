#options ATLAS MANY_VIEWS
#include clock.wgsl
#include frame_uniforms.hpp
#include split_position.wgsl

#if MANY_VIEWS
#include view_table.hpp
@group(0) @binding(0) var<uniform> views: array<FrameUniforms, VIEW_TABLE_ROWS_IN_A_DISPATCH>;
#endif
#if ATLAS
@group(0) @binding(0) var<storage> views: array<FrameUniforms>;
#endif
#if ATLAS MANY_VIEWS
var<private> view: u32;
#define frame views[view]
#else
@group(0) @binding(0) var<uniform> frame: FrameUniforms;
#endif

// Where the view's pixels start among the compute rasteriser's.
fn first_pixel() -> u32 {
#if ATLAS
  return frame.first_pixel;
#else
  return 0u;
#endif
}

// The standard pattern of four samples, from a pixel's corner.
const SAMPLE_X = vec4f(0.375, 0.875, 0.125, 0.625);
const SAMPLE_Y = vec4f(0.125, 0.375, 0.625, 0.875);

var<private> is_earlier: bool;  // while a vertex is placed as in the view's last frame

fn has_option(option: u32) -> bool {
  return (frame.options & option) != 0u;
}

fn scene_clock() -> Clock {
  return select(frame.clock, frame.previous_clock, is_earlier);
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
