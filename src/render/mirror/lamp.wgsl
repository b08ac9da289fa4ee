#include frame.wgsl
#include light_table.hpp

// A light with no range of its own can be seen farther at a higher exposure.
fn inverse_range_squared(stored: f32) -> f32 {
  return max(stored, -frame.unlimited_range_scale * stored);
}
