// The BRDF of glTF's appendix B and its KHR_materials extensions, with the energy that single scattering loses put back
// (Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019).
#options ANISOTROPY CLEARCOAT IRIDESCENCE SHEEN SPECULAR TRANSMISSION
#include frame.wgsl
#include sampler.wgsl
#include user_types.wgsl

@group(0) @binding(4) var brdf_table: texture_2d<f32>;

const PI = 3.14159265;
const BRDF_TABLE_SIDE = 32.0;
const SMOOTHEST = 0.045;

// What a material has beyond its Surface.
struct Layers {
  dielectric_f0: vec3f,
  specular: f32,
  transmission: f32,
  thickness: f32,
  clearcoat: f32,
  clearcoat_roughness: f32,
  clearcoat_normal: vec3f,
  sheen: vec4f,  // colour and roughness
  film: vec3f,   // share, index of refraction, and nanometres
  grain: vec3f,
  anisotropy: f32,
}

var<private> layers: Layers;

// `part` is 0 for GGX, and 1 for sheen: see brdf_table.hpp.
fn from_table(n_dot_v: f32, roughness: f32, part: f32) -> vec4f {
  let texel = vec2f(n_dot_v, roughness) * (BRDF_TABLE_SIDE - 1.0) + vec2f(0.5, 0.5 + part * BRDF_TABLE_SIDE);
  return textureSampleLevel(brdf_table, smooth_sampler, texel / (BRDF_TABLE_SIDE * vec2f(1.0, 2.0)), 0.0);
}

fn fifth_power(x: f32) -> f32 {
  return (x * x) * (x * x) * x;
}

fn brightest(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

// One GGX lobe, as one eye sees it.
struct Lobe {
  normal: vec3f,
  n_dot_v: f32,
  roughness: f32,
  alpha_squared: f32,
  masking: f32,
  table: vec4f,
}

fn lobe_of(normal: vec3f, toward_eye: vec3f, given_roughness: f32) -> Lobe {
  let roughness = clamp(given_roughness, SMOOTHEST, 1.0);
  let n_dot_v = clamp(dot(normal, toward_eye), 1e-4, 1.0);
  let a2 = (roughness * roughness) * (roughness * roughness);
  return Lobe(normal, n_dot_v, roughness, a2, sqrt(n_dot_v * n_dot_v * (1.0 - a2) + a2), from_table(n_dot_v, roughness, 0.0));
}

// Distribution times visibility, times pi.
fn ggx(lobe: Lobe, n_dot_l: f32, half_way: vec3f) -> f32 {
  let a2 = lobe.alpha_squared;
  let n_dot_h = saturate(dot(lobe.normal, half_way));
  let spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
  let hidden = n_dot_l * lobe.masking + lobe.n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
  return (0.5 * a2) / (spread * spread * hidden);
}

// How much of a uniform surround it reflects.
fn albedo(lobe: Lobe, f0: vec3f, f90: f32) -> vec3f {
  return (f0 * lobe.table.x + f90 * lobe.table.y) * (1.0 + f0 * lobe.table.z);
}

#if IRIDESCENCE
fn reflectance_between(outer: vec3f, inner: vec3f) -> vec3f {
  let ratio = (inner - outer) / (inner + outer);
  return ratio * ratio;
}

// The eye's three responses to light that has travelled `path` nanometres further, in linear sRGB.
fn interference(path: f32, shift: vec3f) -> vec3f {
  const RGB_FROM_XYZ = mat3x3f(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
  let phase = 2.0 * PI * path * 1e-9;
  let variance = vec3f(4.3278e9, 9.3046e9, 6.6121e9);
  var xyz = vec3f(5.4856e-13, 4.4201e-13, 5.2481e-13) * sqrt(2.0 * PI * variance) *
            cos(vec3f(1.6810e6, 1.7953e6, 2.2084e6) * phase + shift) * exp(-phase * phase * variance);
  xyz.x += 9.7470e-14 * sqrt(2.0 * PI * 4.5282e9) * cos(2.2399e6 * phase + shift.x) * exp(-4.5282e9 * phase * phase);
  return RGB_FROM_XYZ * (xyz / 1.0685e-7);
}

// The F0 with which Schlick's formula gives, at this angle, what the film over `f0` reflects
// (Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence", 2017).
fn under_film(f0: vec3f, n_dot_v: f32) -> vec3f {
  let ior = mix(1.0, layers.film.y, smoothstep(0.0, 0.03, layers.film.z));
  let inner_cosine = sqrt(saturate(1.0 - (1.0 - n_dot_v * n_dot_v) / (ior * ior)));
  let grazing = fifth_power(1.0 - n_dot_v);
  let top = mix(reflectance_between(vec3f(1.0), vec3f(ior)), vec3f(1.0), grazing);
  let root = sqrt(min(f0, vec3f(0.9999)));
  let base_ior = (1.0 + root) / (1.0 - root);
  let bottom = mix(reflectance_between(vec3f(ior), base_ior), vec3f(1.0), fifth_power(1.0 - inner_cosine));
  let shift = PI + select(vec3f(0.0), vec3f(PI), base_ior < vec3f(ior));

  let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
  let through = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
  var reflected = top + through;
  var term = through - (1.0 - top);
  for (var order = 1.0; order <= 2.0; order += 1.0) {
    term *= sqrt(round_trip);
    reflected += 2.0 * term * interference(order * 2.0 * ior * layers.film.z * inner_cosine, order * shift);
  }
  let head_on = saturate((max(reflected, vec3f(0.0)) - grazing) / max(1.0 - grazing, 1e-4));
  return mix(f0, head_on, select(layers.film.x, 0.0, layers.film.z <= 0.0));
}
#endif

struct Brdf {
  toward_eye: vec3f,
  base: Lobe,
  diffuse: vec3f,
  f0: vec3f,
  f90: f32,
  compensation: vec3f,
  dielectric: vec2f,  // its F0 and F90, by which the diffuse light is dimmed
  let_in: f32,        // the share of a surround that passes the dielectric's surface
  uncovered: f32,     // the share that sheen and clearcoat leave
#if CLEARCOAT
  coat: Lobe,
  under_coat: f32,
#endif
#if SHEEN
  sheen_roughness: f32,
  sheen_albedo: f32,
#endif
#if ANISOTROPY
  grain: mat3x3f,
  alphas: vec2f,
#endif
}

fn brdf_of(given: Surface, toward_eye: vec3f) -> Brdf {
  var brdf: Brdf;
  brdf.toward_eye = toward_eye;
  brdf.base = lobe_of(given.normal, toward_eye, given.roughness);
  brdf.diffuse = given.base_color.rgb * (1.0 - given.metallic);
  var dielectric_f0 = vec3f(0.04);
  var metal_f0 = given.base_color.rgb;
  var dielectric_f90 = 1.0;
#if SPECULAR
  dielectric_f0 = layers.dielectric_f0;
  dielectric_f90 = layers.specular;
#endif
#if IRIDESCENCE
  dielectric_f0 = under_film(dielectric_f0, brdf.base.n_dot_v);
  metal_f0 = under_film(metal_f0, brdf.base.n_dot_v);
#endif
  brdf.f0 = mix(dielectric_f0, metal_f0, given.metallic);
  brdf.compensation = 1.0 + brdf.f0 * brdf.base.table.z;
  brdf.dielectric = vec2f(brightest(dielectric_f0), dielectric_f90);
#if SPECULAR IRIDESCENCE
  brdf.f90 = mix(dielectric_f90, 1.0, given.metallic);
  brdf.let_in = 1.0 - brightest(albedo(brdf.base, dielectric_f0, dielectric_f90));
#else
  brdf.f90 = 1.0;
  brdf.let_in = brdf.base.table.w;
#endif
  brdf.uncovered = 1.0;
#if SHEEN
  brdf.sheen_roughness = clamp(layers.sheen.w, 0.07, 1.0);
  brdf.sheen_albedo = from_table(brdf.base.n_dot_v, brdf.sheen_roughness, 1.0).x;
  brdf.uncovered = 1.0 - brightest(layers.sheen.rgb) * brdf.sheen_albedo;
#endif
#if CLEARCOAT
  brdf.coat = lobe_of(layers.clearcoat_normal, toward_eye, layers.clearcoat_roughness);
  brdf.under_coat = 1.0 - layers.clearcoat * (1.0 - brdf.coat.table.w);
#endif
#if ANISOTROPY
  let across = unit(cross(given.normal, layers.grain));
  let alpha = brdf.base.roughness * brdf.base.roughness;
  // Where the mesh gives no direction, any will do for a lobe that is round.
  let has_grain = dot(across, across) > 0.5;
  let side = select(unit(cross(given.normal, vec3f(0.48, 0.6, 0.64))), across, has_grain);
  brdf.grain = mat3x3f(cross(side, given.normal), side, given.normal);
  brdf.alphas = vec2f(mix(alpha, 1.0, select(0.0, layers.anisotropy * layers.anisotropy, has_grain)), alpha);
#endif
  return brdf;
}

// Puts the light of the sheen and the clearcoat over the base's.
fn layered(brdf: Brdf, base: vec3f, sheen: vec3f, coat: vec3f) -> vec3f {
  var light = base;
#if SHEEN
  light = light * brdf.uncovered + sheen * layers.sheen.rgb;
#endif
#if CLEARCOAT
  light = light * brdf.under_coat + coat * layers.clearcoat;
#endif
  return light;
}

// The BRDF times N.L.
fn reflected(brdf: Brdf, toward_light: vec3f) -> vec3f {
  let n_dot_l = saturate(dot(brdf.base.normal, toward_light));
  let half_way = unit(toward_light + brdf.toward_eye);
  let fresnel = fifth_power(saturate(1.0 - dot(brdf.toward_eye, half_way)));
#if ANISOTROPY
  let stretch = vec3f(brdf.alphas, 1.0);
  let slope = (half_way * brdf.grain) / stretch;
  let hidden = n_dot_l * length((brdf.toward_eye * brdf.grain) * stretch) + brdf.base.n_dot_v * length((toward_light * brdf.grain) * stretch);
  let specular = 0.5 / max(stretch.x * stretch.y * dot(slope, slope) * dot(slope, slope) * hidden, 1e-12);
#else
  let specular = ggx(brdf.base, n_dot_l, half_way);
#endif
  var diffuse = 1.0 - mix(brdf.dielectric.x, brdf.dielectric.y, fresnel);
#if TRANSMISSION
  diffuse *= 1.0 - layers.transmission;
#endif
  let base = brdf.diffuse * diffuse + mix(brdf.f0, vec3f(brdf.f90), fresnel) * brdf.compensation * specular;

  var sheen = 0.0;
#if SHEEN
  // Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility.
  let sharpness = 1.0 / (brdf.sheen_roughness * brdf.sheen_roughness);
  let n_dot_h = dot(brdf.base.normal, half_way);
  sheen = (2.0 + sharpness) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), 0.5 * sharpness) /
          (8.0 * (n_dot_l + brdf.base.n_dot_v - n_dot_l * brdf.base.n_dot_v));
#endif
  var coat = 0.0;
#if CLEARCOAT
  let coat_n_dot_l = saturate(dot(brdf.coat.normal, toward_light));
  coat = ggx(brdf.coat, coat_n_dot_l, half_way) * mix(0.04, 1.0, fresnel) * coat_n_dot_l;
#endif
  return layered(brdf, base * (n_dot_l / PI), vec3f(sheen * n_dot_l / PI), vec3f(coat / PI));
}
