#include frame.wgsl

// GpuLamp in light_table.hpp. A spot's cone is saturate(cosine * cone_scale + cone_offset), squared.
struct Lamp {
  position_high: vec3f,
  inverse_range_squared: f32,
  position_low: vec3f,
  flags: u32,
  toward_light: vec3f,
  cone_scale: f32,
  color: vec3f,
  cone_offset: f32,
}

const DIRECTIONAL = 1u;
const CASTS_SHADOWS = 2u;

// A light with no range of its own can be seen farther at a higher exposure.
fn inverse_range_squared(stored: f32) -> f32 {
  return max(stored, -frame.unlimited_range_scale * stored);
}
