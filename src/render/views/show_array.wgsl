// Copies the top left of an array of linear colour into a texture.
@group(0) @binding(0) var<storage> colors: array<vec4f>;
@group(0) @binding(1) var picture: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var<uniform> width: u32;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < textureDimensions(picture))) {
    textureStore(picture, id.xy, colors[id.y * width + id.x]);
  }
}
