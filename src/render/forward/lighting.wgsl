// All the light that reaches a point, and what the surface sends on to the eye.
#options ANISOTROPY CATCHES_SHADOWS CLEARCOAT CLUSTERS ENVIRONMENT LAMPS LAMP_SHADOWS LIGHT_LAYERS SHEEN SUN_SHADOWS TRANSMISSION
#include brdf.wgsl
#include lamp.wgsl
#include surroundings.wgsl
#if SUN_SHADOWS LAMP_SHADOWS
#include shadows.wgsl
#endif
#if CLUSTERS
#include lamp_clusters.wgsl
#endif

@group(0) @binding(3) var<storage> lamps: array<Lamp>;

var<private> lit_layers: u32 = 0xffffffffu;  // the object's

fn is_lit_by(light_layers: u32) -> bool {
#if LIGHT_LAYERS
  return (light_layers & lit_layers) != 0u;
#else
  return true;
#endif
}

struct Point {
  position: vec3f,
  for_shadows: vec3f,  // where the maps are read
  pixel: vec2f,
  toward_eye: vec3f,
  normal: vec3f,  // without maps
  receives_shadows: bool,
}

struct Reflection {
  total: vec3f,
  indirect: vec3f,
  blocked: vec3f,  // what shadows took from the total
  brdf: Brdf,
}

fn surround_along(lobe: Lobe, normal: vec3f, toward_eye: vec3f) -> vec3f {
#if ENVIRONMENT
  // A rough lobe's centre lies nearer the normal than the mirror direction does.
  let direction = unit(mix(reflect(-toward_eye, normal), normal, lobe.roughness * lobe.roughness));
  return frame.ambient + environment_radiance(direction, lobe.roughness);
#else
  return frame.ambient;
#endif
}

fn indirect_light(brdf: Brdf) -> vec3f {
  var irradiance = frame.ambient;
#if ENVIRONMENT
  irradiance += environment_irradiance(brdf.base.normal);
#endif
  var normal = brdf.base.normal;
#if ANISOTROPY
  // Stretched reflections, from a normal that leans toward the eye along the grain.
  let leaning = unit(cross(cross(brdf.grain[1], brdf.toward_eye), brdf.grain[1]));
  let roundness = 1.0 - layers.anisotropy * (1.0 - brdf.base.roughness);
  normal = unit(mix(leaning, normal, roundness * roundness * roundness * roundness));
#endif
  var diffuse = brdf.let_in;
#if TRANSMISSION
  diffuse *= 1.0 - layers.transmission;
#endif
  let mirrored = (brdf.f0 * brdf.base.table.x + brdf.f90 * brdf.base.table.y) * brdf.compensation;
#if ENVIRONMENT
  // Light that bounced more than once among the microfacets has lost its direction.
  let once = mirrored / brdf.compensation;
  let base = once * surround_along(brdf.base, normal, brdf.toward_eye) + (mirrored - once + brdf.diffuse * diffuse) * irradiance;
#else
  let base = (mirrored + brdf.diffuse * diffuse) * irradiance;
#endif
  var sheen = vec3f(0.0);
  var coat = vec3f(0.0);
#if SHEEN
  sheen = irradiance * brdf.sheen_albedo;
#endif
#if CLEARCOAT
  coat = surround_along(brdf.coat, brdf.coat.normal, brdf.toward_eye) * (1.0 - brdf.coat.table.w);
#endif
  return layered(brdf, base, sheen, coat);
}

fn add_light(sum: ptr<function, Reflection>, toward_light: vec3f, color: vec3f, visibility: f32) {
  let light = reflected((*sum).brdf, toward_light) * color;
  (*sum).total += light * visibility;
#if CATCHES_SHADOWS
  (*sum).blocked += light * (1.0 - visibility);
#endif
}

fn add_lamp(sum: ptr<function, Reflection>, point: Point, row: u32) {
  let offset = eye_from_world(lamps[row].position_high, lamps[row].position_low) - point.position;
  let distance_squared = max(dot(offset, offset), 1e-12);
  let reach = distance_squared * inverse_range_squared(lamps[row].inverse_range_squared);
  if (reach >= 1.0 || !is_lit_by(lamps[row].layers)) {
    return;
  }
  let lamp = lamps[row];
  var toward_light = lamp.toward_light;
  var strength = 1.0;
  if ((lamp.flags & LAMP_DIRECTIONAL) == 0u) {
    toward_light = offset * inverseSqrt(distance_squared);
    let cone = saturate(dot(toward_light, lamp.toward_light) * lamp.cone_scale + lamp.cone_offset);
    strength = (1.0 - reach * reach) * cone * cone / distance_squared;
  }
#if !CLEARCOAT
  if (strength * dot(toward_light, (*sum).brdf.base.normal) <= 0.0) {
    return;
  }
#endif
  var visibility = 1.0;
#if LAMP_SHADOWS
  if (point.receives_shadows && (lamp.flags & LAMP_CASTS_SHADOWS) != 0u) {
    visibility = lamp_visibility(row, point.for_shadows, point.normal, offset + (point.position - point.for_shadows));
  }
#endif
  add_light(sum, toward_light, lamp.color * strength, visibility);
}

fn shade(point: Point, given: Surface) -> Reflection {
  var sum: Reflection;
  sum.brdf = brdf_of(given, point.toward_eye);
  sum.indirect = indirect_light(sum.brdf) * given.occlusion;
  sum.total = sum.indirect;
  var visibility = 1.0;
#if SUN_SHADOWS
  if (point.receives_shadows && max(dot(given.normal, frame.toward_sun), dot(point.normal, frame.toward_sun)) > 0.0) {
    visibility = sun_visibility(point.for_shadows, point.normal);
  }
#endif
  add_light(&sum, frame.toward_sun, frame.sun_color * f32(is_lit_by(frame.light_layers)), visibility);
#if LAMPS
  for (var row = 0u; row < frame.lamp_count; row++) {
    add_lamp(&sum, point, frame.first_lamp + row);
  }
#endif
#if CLUSTERS
  let near = lamps_near(point.pixel, point.position);
  for (var place = near.x; place < near.y; place++) {
    add_lamp(&sum, point, lamp_at(place));
  }
#endif
  return sum;
}
