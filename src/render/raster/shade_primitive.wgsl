// Shades a primitive in a pixel, for the planes of samples.
#options DATA HDR MULTISAMPLED SURFACE_TARGET
#include forward.wgsl
#include primitives.wgsl
#include interpolate_corners.wgsl
#include planes.wgsl

#if DATA
@group(1) @binding(12) var color_planes: texture_storage_2d<rgba32uint, write>;
#else
@group(1) @binding(12) var color_planes: texture_storage_2d<rgba16float, write>;
#endif
@group(1) @binding(13) var light_planes: texture_storage_2d<rgba16float, write>;
@group(1) @binding(14) var surface_planes: texture_storage_2d<rgba16float, write>;

fn store_targets(texel: vec2u, out: Targets) {
#if DATA
  textureStore(color_planes, texel, out.data);
#else
  textureStore(color_planes, texel, out.color);
#endif
#if HDR
  textureStore(light_planes, texel, out.second);
#endif
#if SURFACE_TARGET
  textureStore(surface_planes, texel, out.surface);
#endif
}

// At the middle of its `own` samples, which is inside the triangle, as the pixel's centre may not be.
fn shade_primitive(number: u32, pixel: vec2u, own: vec4<bool>) -> Targets {
  var point = vec2f(pixel) + 0.5;
#if MULTISAMPLED
  point = vec2f(pixel) + vec2f(dot(QUAD_X, vec4f(own)), dot(QUAD_Y, vec4f(own))) / dot(vec4f(own), vec4f(1.0));
#endif
  let primitive = primitive_of(number);
  let shape = triangle_of(primitive.a.clip, primitive.b.clip, primitive.c.clip);
  let faces_eye = (signed_area(shape) > 0.0) == ((primitive.route & ROUTE_MIRRORED) != 0u);
  return targets_of(varyings_at(primitive, shape, point, 1.0), faces_eye);
}
