// Makes the channels of an atlas's views from the compute rasteriser's samples.
#options DATA
#include shaded_samples.wgsl
#include channels.wgsl
#if !DATA
#include resolved_samples.wgsl
#endif

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  view = id.z;
  if (all(id.xy < frame.viewport.zw)) {
#if DATA
    store_pixel(id.xy, select(vec4u(0u), shaded_sample(id.xy, 0u).data, depth_of(id.xy, 0u) > 0.0));
#else
    store_pixel(id.xy, resolved_at(id.xy)[0]);
#endif
  }
}
