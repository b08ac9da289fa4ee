// Under HDR compositing a frame has two targets, both premultiplied. `light` is exposed radiance, and its alpha is the
// share of the pixel that is lit. `display` is what keeps its stored colour (unlit surfaces, backgrounds, fog, and what
// shows through glass), and its alpha is the picture's.
#include tone_map.wgsl

fn compose(light: vec4f, display: vec4f) -> vec4f {
  // Light that was added over unlit pixels has no share of its own.
  let share = select(min(1.0, max(light.r, max(light.g, light.b))), light.a, light.a > 0.001);
  return vec4f(tone_map(light.rgb / max(share, 1e-4)) * share + display.rgb, display.a);
}
