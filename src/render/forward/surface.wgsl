// What a material makes of a point. Each function samples its maps, so call it before any discard.
#include vertex.wgsl

// GpuMaterial and GpuUvTransform in material_table.hpp.
struct Material {
  base_color: vec4f,
  emissive: vec3f,
  alpha_cutoff: f32,
  metallic: f32,
  roughness: f32,
  normal_scale: f32,
  occlusion_strength: f32,
  first_uv_transform: u32,
}

struct UvTransform {
  rows: vec4f,
  offset: vec2f,
  uv_set: u32,
}

@group(0) @binding(1) var<storage> materials: array<Material>;
@group(0) @binding(2) var<storage> uv_transforms: array<UvTransform>;
@group(2) @binding(0) var base_color_map: texture_2d<f32>;
@group(2) @binding(1) var base_color_sampler: sampler;
@group(2) @binding(2) var metallic_roughness_map: texture_2d<f32>;
@group(2) @binding(3) var metallic_roughness_sampler: sampler;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var occlusion_map: texture_2d<f32>;
@group(2) @binding(7) var occlusion_sampler: sampler;
@group(2) @binding(8) var emissive_map: texture_2d<f32>;
@group(2) @binding(9) var emissive_sampler: sampler;

fn uv_of(in: Varyings, material: Material, map: u32) -> vec2f {
  let transform = uv_transforms[material.first_uv_transform + map];
  var uv = vec2f(0.0);
#if UV0
  uv = in.uv0;
#endif
#if UV1
  uv = select(uv, in.uv1, transform.uv_set == 1u);
#endif
  return vec2f(dot(transform.rows.xy, uv), dot(transform.rows.zw, uv)) + transform.offset;
}

// Without the object's own colour.
fn base_color_of(in: Varyings, material: Material) -> vec4f {
  var color = material.base_color;
#if COLORS
  color *= saturate(in.color);  // MSAA extrapolates past a triangle's edge
#endif
#if BASE_COLOR_MAP
  color *= textureSample(base_color_map, base_color_sampler, uv_of(in, material, 0u));
#endif
  return color;
}

fn emissive_of(in: Varyings, material: Material) -> vec3f {
#if EMISSIVE_MAP
  return material.emissive * textureSample(emissive_map, emissive_sampler, uv_of(in, material, 4u)).rgb;
#else
  return material.emissive;
#endif
}

fn metallic_roughness_of(in: Varyings, material: Material) -> vec2f {
  var factors = vec2f(material.metallic, material.roughness);
#if METALLIC_ROUGHNESS_MAP
  factors *= textureSample(metallic_roughness_map, metallic_roughness_sampler, uv_of(in, material, 1u)).bg;
#endif
  return factors;
}

fn occlusion_of(in: Varyings, material: Material) -> f32 {
#if OCCLUSION_MAP
  let sampled = textureSample(occlusion_map, occlusion_sampler, uv_of(in, material, 3u)).r;
  return 1.0 + material.occlusion_strength * (sampled - 1.0);
#else
  return 1.0;
#endif
}

#if LIT DATA
// On the side that the eye sees. `side` is 1 on a front face, and -1 on a back face.
fn normal_of(in: Varyings, material: Material, toward_eye: vec3f, side: f32) -> vec3f {
#if NORMALS
  var normal = unit(in.normal);
#else
  let across = unit(cross(unit(dpdx(in.position)), unit(dpdy(in.position))));
  var normal = across * select(-side, side, dot(across, toward_eye) >= 0.0);
#endif
#if NORMAL_MAP
  let uv = uv_of(in, material, 2u);
#if TANGENTS
  let along_u = in.tangent.xyz;
  let flip = select(-1.0, 1.0, in.tangent.w >= 0.0);
#else
  // From how position and UV change across the screen. A normal map's +Y points toward falling v.
  let uv_x = dpdx(uv);
  let uv_y = dpdy(uv);
  let winding = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
  let along_u = unit(dpdx(in.position) * uv_y.y - dpdy(in.position) * uv_x.y) * winding;
  let along_v = (dpdy(in.position) * uv_x.x - dpdx(in.position) * uv_y.x) * winding;
  let flip = select(1.0, -1.0, dot(cross(normal, along_u), along_v) > 0.0);
#endif
  let tangent = unit(along_u - normal * dot(normal, along_u));
  let bent = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
  normal = unit((tangent * bent.x + cross(normal, tangent) * (flip * bent.y)) * material.normal_scale + normal * bent.z);
#endif
  return normal * side;
}
#endif
