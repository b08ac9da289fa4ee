// Moves a shadow map from the compute rasteriser's samples into its layer, and leaves those clear for the next.
// With ATLAS it moves all of them.
#options ATLAS
#include frame.wgsl
#include raster_layout.hpp

@group(1) @binding(0) var<storage, read_write> depths: array<f32>;
@group(1) @binding(1) var<storage, read_write> scratch: array<u32>;
@group(1) @binding(2) var layer: texture_storage_2d<r32float, write>;

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
#if ATLAS
  view = id.z;
#endif
  if (all(id.xy < frame.viewport.zw)) {
    let index = first_pixel() + id.y * frame.viewport.z + id.x;
    textureStore(layer, frame.viewport.xy + id.xy, vec4f(depths[index]));
#if !ATLAS
    depths[index] = 0.0;
#endif
  }
#if !ATLAS
  if (id.y == 0u && id.x <= SCRATCH_WORD_OVERFLOWED) {
    scratch[id.x] = 0u;
  }
#endif
}
