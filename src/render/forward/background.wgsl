// Clears a viewport that is only part of its target.
#include frame.wgsl
#include fullscreen.wgsl

@fragment
fn fragment() -> @location(0) vec4f {
  return frame.background;
}
