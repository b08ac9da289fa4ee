// Copies a texture of any format into a buffer, a pixel's samples side by side.
#options MULTISAMPLED
#if MULTISAMPLED
@group(0) @binding(0) var source: texture_multisampled_2d<f32>;
const SAMPLES = 4u;
#else
@group(0) @binding(0) var source: texture_2d<f32>;
const SAMPLES = 1u;
#endif
@group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;

@compute @workgroup_size(64)
fn read(@builtin(global_invocation_id) id: vec3u) {
  let width = textureDimensions(source).x * SAMPLES;
  if (id.x < width) {
    texels[id.y * width + id.x] = textureLoad(source, vec2u(id.x / SAMPLES, id.y), i32(id.x % SAMPLES));
  }
}
