// How much of a light reaches a point.
#options ATLAS CURVED FLOAT_SHADOWS
#include frame.wgsl
#include shadow_plan.hpp

#if ATLAS
@group(0) @binding(10) var<storage> shadows_of_views: array<Shadows>;
@group(0) @binding(11) var shadow_maps: texture_2d<f32>;
@group(0) @binding(14) var<storage> maps_of_views: array<ShadowMap>;
#define shadows shadows_of_views[view]

fn map_at(index: u32) -> ShadowMap {
  return maps_of_views[shadows.first_map + index];
}
#else
@group(0) @binding(10) var<uniform> shadow_block: ShadowBlock;
#define shadows shadow_block.head

fn map_at(index: u32) -> ShadowMap {
  return shadow_block.maps[index];
}
#endif

#if FLOAT_SHADOWS
#if !ATLAS
@group(0) @binding(11) var shadow_maps: texture_2d_array<f32>;
#endif

fn stored_depth(texel: vec2i, layer: u32) -> f32 {
#if ATLAS
  return textureLoad(shadow_maps, texel, 0).r;
#else
  return textureLoad(shadow_maps, texel, layer, 0).r;
#endif
}

// As a sampler that compares.
fn light_at(uv: vec2f, layer: u32, depth: f32) -> f32 {
  let place = uv * vec2f(textureDimensions(shadow_maps)) - 0.5;
  let low = vec2i(floor(place));
  let stored = vec4f(stored_depth(low, layer), stored_depth(low + vec2i(1, 0), layer), stored_depth(low + vec2i(0, 1), layer),
                     stored_depth(low + 1, layer));
  let lit = step(stored, vec4f(depth));
  let rows = mix(lit.xz, lit.yw, fract(place.x));
  return mix(rows.x, rows.y, fract(place.y));
}
#else
@group(0) @binding(11) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(12) var shadow_sampler: sampler_comparison;

fn light_at(uv: vec2f, layer: u32, depth: f32) -> f32 {
  return textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, depth);
}
#endif

const CASCADE_BLEND = 0.1;

// The point is lifted off its surface by as many texels as the filter reaches, which clears a surface at any slope, and
// toward the light by the error that a coarser level in the map may have.
fn place_in_map(index: u32, position: vec3f, normal: vec3f, toward_light: vec3f, distance: f32, reach: f32) -> vec3f {
  let cosine = dot(normal, toward_light);
  let lift = normal * (reach * sqrt(saturate(1.0 - cosine * cosine)) + 0.3) + toward_light * 0.7;
  let lifted = position + lift * (map_at(index).texel * distance);
  let projected = map_at(index).texture_from_eye * vec4f(lifted, 1.0);
  let point = projected.xyz / projected.w;
  return vec3f(point.xy, max(point.z, 0.0));  // past the far end, all that the map holds is in front
}

// The mean of exactly 4x4 texels, which is the dither's period, so none of its pattern shows.
fn light_past_dither(point: vec3f, layer: u32) -> f32 {
  let size = vec2f(textureDimensions(shadow_maps));
  let first = floor(point.xy * size - 2.0);
  let last_share = point.xy * size - 2.0 - first;
  let places = transpose(mat3x2f(first + 0.5 + 1.0 / (2.0 - last_share), first + 3.0, first + 4.5));
  let weights = transpose(mat3x2f(2.0 - last_share, vec2f(2.0), last_share));
  var sum = 0.0;
  for (var row = 0; row < 3; row++) {
    let y = places[1][row];
    let lit = vec3f(light_at(vec2f(places[0].x, y) / size, layer, point.z), light_at(vec2f(places[0].y, y) / size, layer, point.z),
                    light_at(vec2f(places[0].z, y) / size, layer, point.z));
    sum += weights[1][row] * dot(weights[0], lit);
  }
  return sum / 16.0;
}

fn light_in_map(index: u32, position: vec3f, normal: vec3f, toward_light: vec3f, distance: f32) -> f32 {
  let point = place_in_map(index, position, normal, toward_light, distance, shadows.normal_bias);
  let area = map_at(index).area;
  if (any(point.xy < area.xy) || any(point.xy > area.zw)) {
    return 1.0;
  }
  let layer = map_at(index).layer;
  var light = light_past_solids(point, layer);
  if (shadows.first_dithered_layer > 0u && light > 0.0) {
    let wider = place_in_map(index, position, normal, toward_light, distance, 3.6);
    light *= light_past_dither(vec3f(clamp(wider.xy, area.xy, area.zw), wider.z), shadows.first_dithered_layer + layer);
  }
  return light;
}

fn light_past_solids(point: vec3f, layer: u32) -> f32 {
  let depth = point.z;
  let corner = point.xy - 0.5 * shadows.tap_step * f32(shadows.taps - 1u);
  if (shadows.taps == 2u) {
    let far = corner + shadows.tap_step;
    return 0.25 * (light_at(corner, layer, depth) +
                   light_at(vec2f(far.x, corner.y), layer, depth) +
                   light_at(vec2f(corner.x, far.y), layer, depth) +
                   light_at(far, layer, depth));
  }
  var sum = 0.0;
  for (var tap = 0u; tap < shadows.taps * shadows.taps; tap++) {
    let at = corner + shadows.tap_step * vec2f(vec2u(tap % shadows.taps, tap / shadows.taps));
    sum += light_at(at, layer, depth);
  }
  return sum / f32(shadows.taps * shadows.taps);
}

fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
#if CURVED
  let depth = length(position);
#else
  let depth = dot(position, frame.forward);
#endif
  let passed = vec4u(vec4f(depth) >= shadows.cascade_ends[0]) + vec4u(vec4f(depth) >= shadows.cascade_ends[1]);
  let cascade = passed.x + passed.y + passed.z + passed.w;
  if (cascade >= shadows.cascades) {
    return 1.0;
  }
  let light = light_in_map(cascade, position, normal, frame.toward_sun, 1.0);
  let end = shadows.cascade_ends[cascade / 4u][cascade % 4u];
  let own_share = (end - depth) / (CASCADE_BLEND * (end - shadows.first_depth));
  if (own_share >= 1.0) {
    return light;
  }
  var next = 1.0;
  if (cascade + 1u < shadows.cascades) {
    next = light_in_map(cascade + 1u, position, normal, frame.toward_sun, 1.0);
  }
  return mix(next, light, own_share);
}

// `offset` leads from the point to the lamp.
fn lamp_visibility(row: u32, position: vec3f, normal: vec3f, offset: vec3f) -> f32 {
  for (var first = shadows.cascades; first < shadows.maps; first += map_at(first).lamp_maps) {
    if (map_at(first).lamp_row == row) {
      var map = first;
      let distance = length(offset);
      if (map_at(first).lamp_maps > 1u) {
        let reach = abs(offset);
        let axis = select(select(2u, 1u, reach.y >= reach.z), 0u, reach.x >= max(reach.y, reach.z));
        map += 2u * axis + u32(offset[axis] > 0.0);
      }
      return light_in_map(map, position, normal, offset / distance, distance);
    }
  }
  return 1.0;
}
