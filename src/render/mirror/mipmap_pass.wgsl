// What both ways of halving a texture share. The image may fill only a corner of `finer`.
@group(0) @binding(0) var finer: texture_2d<f32>;

struct Halved {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) finer_size: vec2u,
}

// One triangle over the viewport. The size comes as the instance's number, which needs no buffer.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) size: u32) -> Halved {
  return Halved(vec4f(vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0), vec2u(size & 0xffffu, size >> 16u) + 1u);
}
