// Reads what the compute rasteriser has drawn.
#options DATA HDR MULTISAMPLED SURFACE_TARGET
#include outputs.wgsl
#include planes.wgsl

@group(1) @binding(0) var<storage> samples: array<u32>;
#if DATA
@group(1) @binding(1) var color_planes: texture_2d<u32>;
#else
@group(1) @binding(1) var color_planes: texture_2d<f32>;
#endif
@group(1) @binding(2) var light_planes: texture_2d<f32>;
@group(1) @binding(3) var surface_planes: texture_2d<f32>;

#if MULTISAMPLED
const SAMPLES = 4u;
#else
const SAMPLES = 1u;
#endif

fn depth_of(pixel: vec2u, sample: u32) -> f32 {
  return bitcast<f32>(samples[(first_pixel() + pixel.y * frame.viewport.z + pixel.x) * SAMPLES + sample]);
}

fn shaded_sample(pixel: vec2u, sample: u32) -> Targets {
  let texel = plane_texel(pixel, sample);
  var out: Targets;
#if DATA
  out.data = textureLoad(color_planes, texel, 0);
#else
  out.color = textureLoad(color_planes, texel, 0);
#endif
#if HDR
  out.second = textureLoad(light_planes, texel, 0);
#endif
#if SURFACE_TARGET
  out.surface = textureLoad(surface_planes, texel, 0);
#endif
  return out;
}
