// A material's factors and maps.
// The constant MAPS has a bit for each of `material_maps` that is bound. They are bound in that order, with no gaps, and
// SLOT_N is defined if there are more than N. So every choice below is made when the shader is compiled.
// program.cpp adds MAPS, and each map's number, such as NORMAL_MAP.
#options DISPLACES LAYERED OWN_GRADIENTS OWN_LEVEL OWN_SURFACE SLOT_0 SLOT_1 SLOT_10 SLOT_2 SLOT_3 SLOT_4 SLOT_5 SLOT_6
#options SLOT_7 SLOT_8 SLOT_9
#include material_rows.hpp

@group(0) @binding(1) var<storage> materials: array<Material>;
@group(0) @binding(2) var<storage> material_data: array<vec4f>;

var<private> material: Material;

fn factors(word: u32) -> vec4f {
  return material_data[material.first_layer + word / 4u];
}

fn shader_parameters() -> array<vec4f, 4> {
  let first = FACTORS_PARAMETERS;
  return array(factors(first), factors(first + 4u), factors(first + 8u), factors(first + 12u));
}

fn has_map(map: u32) -> bool {
  return ((MAPS >> map) & 1u) != 0u;
}

fn slot_of(map: u32) -> u32 {
  return countOneBits(MAPS & ((1u << map) - 1u));
}

// A UV, and how it changes across and down the screen.
alias Footprint = mat3x2f;

fn transformed(map: u32, uv0: Footprint, uv1: Footprint) -> Footprint {
  let row = material.first_uv_transform + 2u * slot_of(map);
  let matrix = mat2x2f(material_data[row].xz, material_data[row].yw);
  let offset_and_set = material_data[row + 1u];
  let second = offset_and_set.z > 0.0;
  return Footprint(matrix * select(uv0[0], uv1[0], second) + offset_and_set.xy, matrix * select(uv0[1], uv1[1], second),
                   matrix * select(uv0[2], uv1[2], second));
}

#if LAYERED
alias MapImage = texture_2d_array<f32>;

fn layer_of(map: u32) -> u32 {
  return u32(material_data[material.first_uv_transform + 2u * slot_of(map) + 1u].w);
}

fn filtered_level(image: MapImage, by: sampler, map: u32, at: vec2f, level: f32) -> vec4f {
  return textureSampleLevel(image, by, at, layer_of(map), level);
}
#else
alias MapImage = texture_2d<f32>;

fn filtered_level(image: MapImage, by: sampler, map: u32, at: vec2f, level: f32) -> vec4f {
  return textureSampleLevel(image, by, at, level);
}
#endif

fn mip_level(image: MapImage, at: Footprint) -> f32 {
  let size = vec2f(textureDimensions(image));
  return log2(max(length(at[1] * size), length(at[2] * size)));
}

// With OWN_GRADIENTS: Mesa's OpenGL reads no buffers for the pixels beside a triangle, so a UV that came from one has no
// derivative there. With OWN_LEVEL: lavapipe takes a level from a neighbouring thread's gradients, even an idle one's.
fn filtered(image: MapImage, by: sampler, map: u32, at: Footprint) -> vec4f {
#if OWN_LEVEL
  return filtered_level(image, by, map, at[0], mip_level(image, at));
#else
#if OWN_GRADIENTS
#if LAYERED
  return textureSampleGrad(image, by, at[0], layer_of(map), at[1], at[2]);
#else
  return textureSampleGrad(image, by, at[0], at[1], at[2]);
#endif
#else
#if LAYERED
  return textureSample(image, by, at[0], layer_of(map));
#else
  return textureSample(image, by, at[0]);
#endif
#endif
#endif
}

@group(2) @binding(0) var image0: MapImage;
@group(2) @binding(1) var sampler0: sampler;
@group(2) @binding(2) var image1: MapImage;
@group(2) @binding(3) var sampler1: sampler;
@group(2) @binding(4) var image2: MapImage;
@group(2) @binding(5) var sampler2: sampler;
@group(2) @binding(6) var image3: MapImage;
@group(2) @binding(7) var sampler3: sampler;
@group(2) @binding(8) var image4: MapImage;
@group(2) @binding(9) var sampler4: sampler;
@group(2) @binding(10) var image5: MapImage;
@group(2) @binding(11) var sampler5: sampler;
@group(2) @binding(12) var image6: MapImage;
@group(2) @binding(13) var sampler6: sampler;
@group(2) @binding(14) var image7: MapImage;
@group(2) @binding(15) var sampler7: sampler;
@group(2) @binding(16) var image8: MapImage;
@group(2) @binding(17) var sampler8: sampler;
@group(2) @binding(18) var image9: MapImage;
@group(2) @binding(19) var sampler9: sampler;
@group(2) @binding(20) var image10: MapImage;
@group(2) @binding(21) var sampler10: sampler;

// A texel of a map with one or two channels, as if it had the four that the map is read from.
fn widened(map: u32, texel: vec4f) -> vec4f {
  let channels = (material.narrow_maps >> (2u * slot_of(map))) & 3u;
  if (map == BASE_COLOR_MAP || !has_map(map) || channels == 0u) {
    return texel;
  }
  if (channels == 1u) {
    return vec4f(texel.rrr, select(1.0, texel.r, map == SPECULAR_MAP || map == SHEEN_ROUGHNESS_MAP));
  }
  if (map == NORMAL_MAP || map == CLEARCOAT_NORMAL_MAP) {
    let xy = texel.rg * 2.0 - 1.0;
    return vec4f(texel.rg, 0.5 + 0.5 * sqrt(saturate(1.0 - dot(xy, xy))), 1.0);
  }
  if (map == ANISOTROPY_MAP || map == DATA_MAP0 || map == DATA_MAP1) {
    return vec4f(texel.rg, f32(map == ANISOTROPY_MAP), 1.0);
  }
  return select(texel.rrrg, texel.rrgg, map == METALLIC_ROUGHNESS_MAP);
}

// White if the material lacks the map.
fn map_texel(map: u32, at: Footprint) -> vec4f {
  return widened(map, stored_texel(map, at));
}

fn stored_texel(map: u32, at: Footprint) -> vec4f {
  switch (select(99u, slot_of(map), has_map(map))) {
#if SLOT_0
    case 0u: { return filtered(image0, sampler0, map, at); }
#endif
#if SLOT_1
    case 1u: { return filtered(image1, sampler1, map, at); }
#endif
#if SLOT_2
    case 2u: { return filtered(image2, sampler2, map, at); }
#endif
#if SLOT_3
    case 3u: { return filtered(image3, sampler3, map, at); }
#endif
#if SLOT_4
    case 4u: { return filtered(image4, sampler4, map, at); }
#endif
#if SLOT_5
    case 5u: { return filtered(image5, sampler5, map, at); }
#endif
#if SLOT_6
    case 6u: { return filtered(image6, sampler6, map, at); }
#endif
#if SLOT_7
    case 7u: { return filtered(image7, sampler7, map, at); }
#endif
#if SLOT_8
    case 8u: { return filtered(image8, sampler8, map, at); }
#endif
#if SLOT_9
    case 9u: { return filtered(image9, sampler9, map, at); }
#endif
#if SLOT_10
    case 10u: { return filtered(image10, sampler10, map, at); }
#endif
    default: { return vec4f(1.0); }
  }
}

#if DISPLACES OWN_SURFACE
fn sample_map_level(map: u32, uv: vec2f, level: f32) -> vec4f {
  return widened(map, stored_level(map, transformed(map, Footprint(uv, uv, uv), Footprint(uv, uv, uv))[0], level));
}

fn stored_level(map: u32, at: vec2f, level: f32) -> vec4f {
  switch (select(99u, slot_of(map), has_map(map))) {
#if SLOT_0
    case 0u: { return filtered_level(image0, sampler0, map, at, level); }
#endif
#if SLOT_1
    case 1u: { return filtered_level(image1, sampler1, map, at, level); }
#endif
#if SLOT_2
    case 2u: { return filtered_level(image2, sampler2, map, at, level); }
#endif
#if SLOT_3
    case 3u: { return filtered_level(image3, sampler3, map, at, level); }
#endif
#if SLOT_4
    case 4u: { return filtered_level(image4, sampler4, map, at, level); }
#endif
#if SLOT_5
    case 5u: { return filtered_level(image5, sampler5, map, at, level); }
#endif
#if SLOT_6
    case 6u: { return filtered_level(image6, sampler6, map, at, level); }
#endif
#if SLOT_7
    case 7u: { return filtered_level(image7, sampler7, map, at, level); }
#endif
#if SLOT_8
    case 8u: { return filtered_level(image8, sampler8, map, at, level); }
#endif
#if SLOT_9
    case 9u: { return filtered_level(image9, sampler9, map, at, level); }
#endif
#if SLOT_10
    case 10u: { return filtered_level(image10, sampler10, map, at, level); }
#endif
    default: { return vec4f(1.0); }
  }
}

fn sample_map(map: u32, uv: vec2f) -> vec4f {
  let at = Footprint(uv, dpdx(uv), dpdy(uv));
  return map_texel(map, transformed(map, at, at));
}
#endif
