// Shades the samples that one batch has won on one page, once for each triangle in a pixel.
#options DATA HDR MULTISAMPLED SURFACE_TARGET
#include forward.wgsl
#include primitives.wgsl
#include interpolate_corners.wgsl
#include planes.wgsl

#if MULTISAMPLED
@group(1) @binding(8) var<storage> samples: array<vec4u>;
#else
@group(1) @binding(8) var<storage> samples: array<u32>;
#endif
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

fn are_within(numbers: vec4u, range: vec3u) -> vec4<bool> {
  return numbers - range.x < vec4u(range.y - range.x);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = range_at(turn / 4u);
  let second = select(vec3u(0u), range_at(turn / 4u + places.ranges_in_a_phase), (turn & 1u) != 0u);
  if (any(id.xy >= frame.viewport.zw) || (first.x == first.y && second.x == second.y)) {
    return;
  }
  let numbers = vec4u(samples[places.first_winner / SAMPLES + id.y * frame.viewport.z + id.x]) - 1u;
  var left = are_within(numbers, first) | are_within(numbers, second);
  while (any(left)) {
    let number = select(select(select(numbers.w, numbers.z, left.z), numbers.y, left.y), numbers.x, left.x);
    let own = numbers == vec4u(number);
    left &= !own;
    // At the middle of its samples, which is inside the triangle, as the pixel's centre may not be.
    var point = vec2f(id.xy) + 0.5;
#if MULTISAMPLED
    point = vec2f(id.xy) + vec2f(dot(QUAD_X, vec4f(own)), dot(QUAD_Y, vec4f(own))) / dot(vec4f(own), vec4f(1.0));
#endif
    let primitive = primitive_of(number);
    let shape = triangle_of(primitive.a.clip, primitive.b.clip, primitive.c.clip);
    let faces_eye = (signed_area(shape) > 0.0) == ((primitive.route & ROUTE_MIRRORED) != 0u);
    let out = targets_of(varyings_at(primitive, shape, point, 1.0), faces_eye);
    for (var index = 0u; index < SAMPLES; index++) {
      if (own[index]) {
        store_targets(plane_texel(id.xy, index), out);
      }
    }
  }
}
