// Writes a pixel of a view into the channels' arrays, as the members of Capture have them.
#options CURVED DATA MORE_DATA
#include frame.wgsl
#include encode.wgsl
#include previous_step.hpp
#include channel_arrays.hpp
#if CURVED
#include lens_rays.wgsl
#endif

@group(1) @binding(4) var<storage, read_write> arrays: array<u32>;
@group(1) @binding(5) var<uniform> channels: Channels;
@group(1) @binding(6) var<storage> previous_lenses: array<Lens>;

// Of the first `count` of these.
fn store_words(start: u32, pixel: vec2u, count: u32, words: vec4u) {
  if (start != 0u) {
    let first = start + count * ((frame.array_index * channels.height + pixel.y) * channels.width + pixel.x);
    arrays[first] = words.x;
    if (count > 1u) { arrays[first + 1u] = words.y; }
    if (count > 2u) { arrays[first + 2u] = words.z; }
    if (count > 3u) { arrays[first + 3u] = words.w; }
  }
}

#if !DATA
// As `straighten` in capture_channels.cpp.
fn straight_texel(color: vec4f) -> u32 {
  let texel = pack4x8unorm(vec4f(srgb_from_linear(color.rgb), color.a));
  if (texel >= 0xff000000u || texel == 0u) {
    return texel;
  }
  let light = nearest_stored(color.rgb);
  let alpha = unpack4x8unorm(texel).a;
  let brightest = max(light.r, max(light.g, light.b));
  let cover = select(alpha, brightest, brightest > alpha + 2.0 / 255.0 || alpha == 0.0);
  return pack4x8unorm(vec4f(srgb_from_linear(light / cover), cover));
}

// Linear and premultiplied.
fn store_pixel(pixel: vec2u, color: vec4f) {
  store_words(channels.color, pixel, 1u, vec4u(straight_texel(color)));
  store_words(channels.linear_color, pixel, 4u, bitcast<vec4u>(color));
}
#endif

#if MORE_DATA
// From 0 to 1 over the picture. A curved lens's `point` is in view space, as in curved_lens.cpp.
fn place_of(lens: Lens, point: vec3f) -> vec2f {
  const PI = 3.14159265;
  if (lens.model == LENS_MODEL_STRAIGHT) {
    return point.xy / max(point.z, 1e-9) * vec2f(0.5, -0.5) + 0.5;
  }
  if (lens.model == LENS_MODEL_EQUIRECTANGULAR) {
    return 0.5 + vec2f(atan2(point.x, -point.z) / (2.0 * PI), -atan2(point.y, length(point.xz)) / PI);
  }
  let k = lens.coefficients[0];
  let more = lens.coefficients[1];
  var ideal = vec2f(point.x, -point.y);
  if (lens.model == LENS_MODEL_FISHEYE) {
    ideal *= atan2(length(point.xy), -point.z) / max(length(point.xy), 1e-20);
    let s = dot(ideal, ideal);
    return ideal * (1.0 + s * (k.x + s * (k.y + s * (k.z + s * k.w)))) * lens.focal_length + lens.principal_point;
  }
  ideal /= max(-point.z, 1e-3 * length(point));
  let s = dot(ideal, ideal);
  let radial = (1.0 + s * (k.x + s * (k.y + s * more.x))) / (1.0 + s * (more.y + s * (more.z + s * more.w)));
  return (ideal * (radial + 2.0 * dot(k.wz, ideal)) + k.wz * s) * lens.focal_length + lens.principal_point;
}

// A texel of data_targets, or 0.
fn store_pixel(pixel: vec2u, data: vec4u) {
  store_words(channels.base_color, pixel, 1u, data.wwww);
  var flow = vec2f(0.0);
  if (channels.flow != 0u && any(data.xyz != vec3u(0u))) {
    let lens = previous_lenses[frame.array_index];
    let size = vec2f(frame.viewport.zw);
    flow = clamp(vec2f(pixel) + 0.5 - place_of(lens, bitcast<vec3f>(data.xyz)) * size, vec2f(-1e6), vec2f(1e6));
    flow.x -= round(flow.x / size.x) * size.x * f32(lens.model == LENS_MODEL_EQUIRECTANGULAR);  // the short way round
  }
  store_words(channels.flow, pixel, 2u, bitcast<vec4u>(flow.xyxy));
}
#else
#if DATA
// In eye space.
fn point_at(pixel: vec2u, depth: f32) -> vec3f {
#if CURVED
  return (frame.eye_from_clip * vec4f(centre_ray(pixel).xyz * depth, 0.0)).xyz;
#else
  let clip = (vec2f(pixel) + 0.5) / vec2f(frame.viewport.zw) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
  let start = eye_point(clip, 1.0);
  let along = select(eye_point(clip, 0.0) - start, eye_point(clip, 0.5) - start, frame.perspective > 0.0);
  return start + along * ((depth - dot(start, frame.forward)) / dot(along, frame.forward));
#endif
}

fn store_pixel(pixel: vec2u, data: vec4u) {
  var depth = bitcast<f32>(data.z);
  var position = vec3f(0.0);
  var normal = vec3f(0.0);
  if (data.x != 0u) {
    let point = point_at(pixel, depth);
    position = frame.origin_high + (point + frame.origin_low);
#if CURVED
    depth *= select(-centre_ray(pixel).z, 1.0, frame.has_ray_depth != 0u);
#else
    depth = select(depth, length(point), frame.has_ray_depth != 0u);
#endif
    let folded = unpack2x16snorm(data.w);
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    normal = normalize(vec3f(folded - select(vec2f(-1.0), vec2f(1.0), folded >= vec2f(0.0)) * max(-z, 0.0), z));
  }
  store_words(channels.depth, pixel, 1u, vec4u(bitcast<u32>(depth * frame.metres_per_unit)));
  store_words(channels.normals, pixel, 3u, bitcast<vec4u>(normal.xyzz));
  store_words(channels.ids, pixel, 1u, data.xxxx);
  store_words(channels.labels, pixel, 1u, data.yyyy);
  store_words(channels.positions, pixel, 3u, bitcast<vec4u>(position.xyzz));
}
#endif
#endif
