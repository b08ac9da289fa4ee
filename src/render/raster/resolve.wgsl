// Makes the picture from the compute rasteriser's samples, in a frame in which the hardware draws nothing.
// With PACKED, as rows of texels to copy into the destination.
#options DATA HDR KEEPS_DEPTH PACKED SURFACE_TARGET
#include shaded_samples.wgsl
#include packed_rows.wgsl
#if !DATA
#include resolved_samples.wgsl
#endif

#if DATA
@group(1) @binding(4) var<storage, read_write> rows: array<vec4u>;
#else
@group(1) @binding(4) var<storage, read_write> rows: array<u32>;
#endif
@group(1) @binding(5) var color_image: texture_storage_2d<rgba16float, write>;
@group(1) @binding(6) var light_image: texture_storage_2d<rgba16float, write>;
@group(1) @binding(7) var surface_image: texture_storage_2d<rgba16float, write>;
@group(1) @binding(8) var depth_image: texture_storage_2d<r32float, write>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= frame.viewport.zw)) {
    return;
  }
  let place = packed_place(id.xy, frame.viewport.z);
#if DATA
  rows[place] = select(vec4u(0u), shaded_sample(id.xy, 0u).data, depth_of(id.xy, 0u) > 0.0);
#else
  let means = resolved_at(id.xy);
#if PACKED
  rows[place] = packed_texel(means[0]);
#else
  textureStore(color_image, id.xy, means[0]);
#endif
#if HDR
  textureStore(light_image, id.xy, means[1]);
#endif
#if SURFACE_TARGET
  textureStore(surface_image, id.xy, means[2]);
#endif
#if KEEPS_DEPTH
  textureStore(depth_image, id.xy, vec4f(depth_of(id.xy, 0u)));
#endif
#endif
}
