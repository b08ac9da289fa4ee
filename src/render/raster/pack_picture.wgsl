#include packed_rows.wgsl

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(picture);
  if (all(id.xy < size)) {
    rows[packed_place(id.xy, size.x)] = packed_texel(textureLoad(picture, id.xy, 0));
  }
}
