// The BRDF of glTF's appendix B, with the energy that single scattering loses put back
// (Kulla and Conty, "Revisiting Physically Based Shading at Imageworks", 2017, in Turquin's form).
#include frame.wgsl

// GpuLamp in light_table.hpp.
struct Lamp {
  position_high: vec3f,
  inverse_range_squared: f32,
  position_low: vec3f,
  directional: u32,
  toward_light: vec3f,
  cone_scale: f32,
  color: vec3f,
  cone_offset: f32,
}

@group(0) @binding(3) var<storage> lamps: array<Lamp>;
@group(0) @binding(4) var brdf_table: texture_2d<f32>;
@group(0) @binding(5) var brdf_sampler: sampler;

const PI = 3.14159265;
const BRDF_TABLE_SIDE = 32.0;

struct Lobes {
  normal: vec3f,
  toward_eye: vec3f,
  n_dot_v: f32,
  alpha_squared: f32,
  masking: f32,
  diffuse: vec3f,
  f0: vec3f,
  compensation: vec3f,
}

// The BRDF times N.L.
fn reflected(lobes: Lobes, toward_light: vec3f) -> vec3f {
  let n_dot_l = saturate(dot(lobes.normal, toward_light));
  let half_way = unit(toward_light + lobes.toward_eye);
  let n_dot_h = saturate(dot(lobes.normal, half_way));
  let grazing = saturate(1.0 - dot(lobes.toward_eye, half_way));
  let fresnel = (grazing * grazing) * (grazing * grazing) * grazing;

  let a2 = lobes.alpha_squared;
  let spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
  let hidden = n_dot_l * lobes.masking + lobes.n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
  let specular = (0.5 * a2) / (spread * spread * hidden);
  let diffuse = 0.96 - 0.96 * fresnel;
  return (lobes.diffuse * diffuse + mix(lobes.f0, vec3f(1.0), fresnel) * lobes.compensation * specular) * (n_dot_l / PI);
}

fn lamp_light(lobes: Lobes, lamp: Lamp, position: vec3f) -> vec3f {
  var toward_light = lamp.toward_light;
  var strength = 1.0;
  if (lamp.directional == 0u) {
    let offset = eye_from_world(lamp.position_high, lamp.position_low) - position;
    let distance_squared = max(dot(offset, offset), 1e-12);
    toward_light = offset * inverseSqrt(distance_squared);
    let reach = distance_squared * lamp.inverse_range_squared;
    let cone = saturate(dot(toward_light, lamp.toward_light) * lamp.cone_scale + lamp.cone_offset);
    strength = saturate(1.0 - reach * reach) * cone * cone / distance_squared;
  }
  return reflected(lobes, toward_light) * lamp.color * strength;
}

fn shade(position: vec3f, normal: vec3f, toward_eye: vec3f, base: vec3f, metallic_roughness: vec2f,
         occlusion: f32) -> vec3f {
  let metallic = metallic_roughness.x;
  let roughness = clamp(metallic_roughness.y, 0.045, 1.0);
  var lobes: Lobes;
  lobes.normal = normal;
  lobes.toward_eye = toward_eye;
  lobes.n_dot_v = clamp(dot(normal, toward_eye), 1e-4, 1.0);
  lobes.alpha_squared = (roughness * roughness) * (roughness * roughness);
  lobes.masking = sqrt(lobes.n_dot_v * lobes.n_dot_v * (1.0 - lobes.alpha_squared) + lobes.alpha_squared);
  lobes.diffuse = base * (1.0 - metallic);
  lobes.f0 = mix(vec3f(0.04), base, metallic);
  let at = (vec2f(lobes.n_dot_v, roughness) * (BRDF_TABLE_SIDE - 1.0) + 0.5) / BRDF_TABLE_SIDE;
  let table = textureSampleLevel(brdf_table, brdf_sampler, at, 0.0);
  lobes.compensation = 1.0 + lobes.f0 * table.z;

  let surround = (lobes.f0 * table.x + table.y) * lobes.compensation + lobes.diffuse * table.w;
  var light = surround * frame.ambient * occlusion + reflected(lobes, frame.toward_sun) * frame.sun_color;
#if LAMPS
  for (var index = 0u; index < frame.lamp_count; index++) {
    light += lamp_light(lobes, lamps[index], position);
  }
#endif
  return light;
}
