struct Covered {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
}

// One triangle over the viewport, at the far plane.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Covered {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
  return Covered(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
