// Makes a view's channels from an ordinary frame. Under a curved lens that is a face, and serves the pixels whose rays
// pass through it.
#options CURVED DATA MORE_DATA
#include channels.wgsl

@group(1) @binding(0) var<uniform> face: Face;
#if DATA
@group(1) @binding(1) var picture: texture_2d<u32>;
#else
@group(1) @binding(1) var picture: texture_2d<f32>;
#endif

// As in single_views.cpp.
fn side_of(ray: vec3f) -> u32 {
  let reach = abs(ray);
  let axis = select(select(2u, 1u, reach.y > reach.z), 0u, reach.x > max(reach.y, reach.z));
  return 2u * axis + u32(ray[axis] > 0.0);
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  view = face.view;
  if (any(id.xy >= frame.viewport.zw)) {
    return;
  }
#if CURVED
  let ray = centre_ray(id.xy);
  if (ray.w == 0.0) {
#if DATA
    store_pixel(id.xy, vec4u(0u));
#else
    store_pixel(id.xy, frame.background);
#endif
    return;
  }
  let along = face.face_from_view * ray.xyz;
  let point = vec2f(along.x, -along.y) / -along.z;
  if (side_of(ray.xyz) != face.side || any(point < face.owned.xy) || any(point >= face.owned.zw)) {
    return;
  }
  let place = (point - face.corner) * face.density;
#if DATA
  var data = textureLoad(picture, vec2u(place), 0);
#if MORE_DATA
  // The texel lies a little beside the ray, which is no motion.
  let centre = (floor(place) + 0.5) / face.density + face.corner;
  let beside = ray.xyz - normalize(vec3f(centre.x, -centre.y, -1.0)) * face.face_from_view;
  let was = bitcast<vec3f>(data.xyz);
  data = vec4u(select(bitcast<vec3u>(was + beside * length(was)), data.xyz, all(was == vec3f(0.0))), data.w);
#else
  data.z = bitcast<u32>(bitcast<f32>(data.z) / -along.z);
#endif
  store_pixel(id.xy, data);
#else
  let low = vec2u(place - 0.5);
  let share = fract(place - 0.5);
  store_pixel(id.xy, mix(mix(textureLoad(picture, low, 0), textureLoad(picture, low + vec2u(1u, 0u), 0), share.x),
                         mix(textureLoad(picture, low + vec2u(0u, 1u), 0), textureLoad(picture, low + 1u, 0), share.x), share.y));
#endif
#else
  store_pixel(id.xy, textureLoad(picture, id.xy, 0));
#endif
}
