// The depth of boxes from -1 to 1, each under its own matrix.

// Twelve triangles that face outward. A corner's bits are its x, y and z.
const CORNERS = array<u32, 36>(0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                               2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) x: vec4f, @location(1) y: vec4f, @location(2) z: vec4f,
          @location(3) center: vec4f) -> @builtin(position) vec4f {
  var corners = CORNERS;
  let signs = vec3f((vec3u(corners[index]) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
  return mat3x4f(x, y, z) * signs + center;
}
