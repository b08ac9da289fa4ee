// Half of a distance transform: how far along its row the nearest selected pixel is, and how much of that is selected.
// compose.wgsl does the columns, so an outline costs its width and not the square of it.
#include effect.wgsl

fn shade(pixel: Pixel) -> vec4f {
  let width = effect.parameters[0].x;
  for (var apart = 0; f32(apart) < width + 1.0; apart++) {
    let selected = max(load(surface, pixel.at - vec2i(apart, 0)).z, load(surface, pixel.at + vec2i(apart, 0)).z);
    if (selected > 0.0) {
      return vec4f(f32(apart), saturate(selected), 0.0, 0.0);
    }
  }
  return vec4f(1000.0, 0.0, 0.0, 0.0);
}
