// Dear ImGui's triangles, one for each instance. Each carries its clip rectangle, so a draw ends only with its texture.
#options OPAQUE TO_LINEAR

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

// As Triangle in gui_painter.hpp.
struct Triangle {
  @location(0) a: vec4f,  // a place in clip space, and one in the texture
  @location(1) b: vec4f,
  @location(2) c: vec4f,
  @location(3) colors: vec3u,
  @location(4) clip: vec4f,  // in pixels
}

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) color: vec4f,
  @location(2) @interpolate(flat) clip: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, triangle: Triangle) -> Varyings {
  let corner = select(select(triangle.a, triangle.b, index == 1u), triangle.c, index == 2u);
  return Varyings(vec4f(corner.xy, 0.0, 1.0), corner.zw, unpack4x8unorm(triangle.colors[index]), triangle.clip);
}

// The canvas holds sRGB bytes and blends them as they are, which is what Dear ImGui's colours and fonts are made for.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
  var color = in.color * textureSampleLevel(image, image_sampler, in.uv, 0.0);
  if any(in.position.xy < in.clip.xy) || any(in.position.xy > in.clip.zw) {
    discard;
  }
#if TO_LINEAR
  color = vec4f(select(pow((color.rgb + 0.055) / 1.055, vec3f(2.4)), color.rgb / 12.92, color.rgb <= vec3f(0.04045)),
                color.a);
#endif
#if OPAQUE
  return color;
#else
  return vec4f(color.rgb * color.a, color.a);
#endif
}
