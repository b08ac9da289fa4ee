// What a material makes of a point. These functions sample maps, so call them before any discard.
#options ANISOTROPY CLEARCOAT DEPTH_ALONE IRIDESCENCE MASK_MAP NORMAL NORMALS NO_FACES OBJECT_EFFECTS OWN_GRADIENTS
#options COMPUTE CORNER_NORMAL OWN_SURFACE POSITION SECTIONS SHADED SHEEN SLOT_0 SMOOTH_MASK SPECULAR TANGENTS TRANSMISSION VOLUME
#include vertex.wgsl
#include sections.wgsl

#if OBJECT_EFFECTS SECTIONS
// Whether a dissolve or a section plane has taken this point away.
fn is_gone(in: Varyings) -> bool {
  var gone = false;
#if OBJECT_EFFECTS
  gone = in.flash_and_dissolve.y > 0.0;
#endif
#if SECTIONS
  gone = gone || is_cut(in.position);
#endif
  return gone;
}
#endif

// How values change across and down the screen.
struct Slopes {
  position: mat2x3f,
  uv0: mat2x2f,
  uv1: mat2x2f,
}

#if COMPUTE
var<private> given_slopes: Slopes;  // from the triangle

fn slopes_of(in: Varyings) -> Slopes {
  return given_slopes;
}
#else
fn slopes_of(in: Varyings) -> Slopes {
  let given = attributes_of(in);
  var position = mat2x3f();
#if POSITION
  position = mat2x3f(dpdx(in.position), dpdy(in.position));
#endif
  return Slopes(position, mat2x2f(dpdx(given.uv0), dpdy(given.uv0)), mat2x2f(dpdx(given.uv1), dpdy(given.uv1)));
}
#endif

fn footprint_of(in: Varyings, map: u32) -> Footprint {
  let given = attributes_of(in);
  let slopes = slopes_of(in);
  return transformed(map, Footprint(given.uv0, slopes.uv0[0], slopes.uv0[1]), Footprint(given.uv1, slopes.uv1[0], slopes.uv1[1]));
}

fn texel_of(in: Varyings, map: u32) -> vec4f {
#if SLOT_0
  if (has_map(map)) {
    return map_texel(map, footprint_of(in, map));
  }
#endif
  return vec4f(1.0);
}

#if NORMAL
fn face_normal(steps: mat2x3f, toward_eye: vec3f, side: f32) -> vec3f {
  let across = unit(cross(unit(steps[0]), unit(steps[1])));
  return across * select(-side, side, dot(across, toward_eye) >= 0.0);
}

// The surface's own normal, on its front. `side` is 1 on a front face, and -1 on a back face.
fn front_normal(in: Varyings, toward_eye: vec3f, side: f32) -> vec3f {
#if NO_FACES
  return toward_eye * side;
#else
  let steps = slopes_of(in).position;
#if NORMALS
  if ((in.material_and_color.x & LEVEL_FLAG_FLAT) == 0u) {
#if CORNER_NORMAL
    // Under MSAA a pixel's centre may lie far outside a tiny triangle. There the normal is too long and points anywhere,
    // and small objects would be too dark. The face's is the mean of its normals, unless they are an artist's.
    if (dot(in.normal, in.normal) > 1.01) {
      let corner = unit(unpack4x8snorm(in.material_and_color.w).yzw);
      let face = face_normal(steps, toward_eye, side);
      return select(corner, face, dot(corner, face) > 0.7);
    }
#endif
    return unit(in.normal);
  }
#endif
  return face_normal(steps, toward_eye, side);
#endif
}

// The axes that a map's directions are in.
fn tangent_frame(in: Varyings, normal: vec3f, map: u32) -> mat3x3f {
#if TANGENTS
  let along_u = in.tangent.xyz;
  let flip = select(-1.0, 1.0, in.tangent.w >= 0.0);
#else
  // From how position and UV change across the screen. A map's +Y points toward falling v.
  let slopes = slopes_of(in);
  var uv = Footprint(vec2f(0.0), slopes.uv0[0], slopes.uv0[1]);
  if (has_map(map)) {
    uv = footprint_of(in, map);
  }
  let winding = sign(uv[1].x * uv[2].y - uv[2].x * uv[1].y);
  let along_u = unit(slopes.position[0] * uv[2].y - slopes.position[1] * uv[1].y) * winding;
  let along_v = (slopes.position[1] * uv[1].x - slopes.position[0] * uv[2].x) * winding;
  let flip = select(1.0, -1.0, dot(cross(normal, along_u), along_v) > 0.0);
#endif
  let tangent = unit(along_u - normal * dot(normal, along_u));
  return mat3x3f(tangent, cross(normal, tangent) * flip, normal);
}

fn bent_normal(in: Varyings, normal: vec3f, map: u32, scale: f32) -> vec3f {
#if SLOT_0
  if (has_map(map)) {
    return unit(tangent_frame(in, normal, map) * ((texel_of(in, map).xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0)));
  }
#endif
  return normal;
}
#endif

#if !DEPTH_ALONE
fn object_color(in: Varyings) -> vec4f {
  return vec4f(unpack2x16float(in.material_and_color.y), unpack2x16float(in.material_and_color.z));
}

#if MASK_MAP
#if OWN_GRADIENTS
// As `fwidth`: a pair of pixels shares a difference, so it depends little on a pixel's own alpha. The level is explicit,
// as lavapipe's gradients take one from the neighbouring threads, and the compute rasteriser needs the same answer twice.
fn alpha_change(at: Footprint, pixel: vec2f) -> f32 {
  let level = mip_level(image0, at);
  let toward = 1.0 - 2.0 * (floor(pixel) % 2.0);
  let own = filtered_level(image0, sampler0, BASE_COLOR_MAP, at[0], level).a;
  return abs(filtered_level(image0, sampler0, BASE_COLOR_MAP, at[0] + at[1] * toward.x, level).a - own) +
         abs(filtered_level(image0, sampler0, BASE_COLOR_MAP, at[0] + at[2] * toward.y, level).a - own);
}
#endif

var<private> mask_at_samples: vec4f;

// The alpha of the full-size image, somewhere within the pixel. Mips average a mask, and a cutoff then loses its thin
// parts or closes its gaps; a point keeps the covered share at any size and any cutoff.
// The point is fixed for each cell of UVs about a pixel wide, so that it flickers little. Triangles choose among 256
// sets of points, so that those smaller than a cell differ, and still share the texture cache.
fn mask_at(in: Varyings, filtered_alpha: f32) -> f32 {
  let at = footprint_of(in, BASE_COLOR_MAP);
  // Cells change size off the powers of two, where rounding would choose for a picture that is laid out in pixels.
  let exponents = bitcast<vec2u>(1.05 * clamp(max(abs(at[1]), abs(at[2])), vec2f(1e-9), vec2f(1.0))) & vec2u(0x7f800000u);
  let cell = bitcast<vec2f>(exponents);
  let index = floor(at[0] * bitcast<vec2f>(0x7f000000u - exponents));
  // Irrational steps, so that neighbours' points fall evenly on a mask that repeats.
  let steps = mat3x2f(0.7548777, 0.2134116, 0.4142136, 0.5698403, 0.6180340, 0.7320508);
  let point = (index + fract(steps * vec3f(index % 1024.0, f32(in.material_and_color.w & 0xffu)))) * cell;
  let minifies = cell * vec2f(textureDimensions(image0)) > vec2f(1.0);
  // An edge that the picture resolves is taken at the pixel's centre, and so stays straight. Two pixels resolve none.
  let may_resolve = any(cell < vec2f(0.5));
#if OWN_GRADIENTS
  var change = 0.0;
  if (may_resolve && any(minifies)) {
    change = alpha_change(at, in.clip.xy);
  }
#else
  let change = fwidth(filtered_alpha) * f32(may_resolve);
#endif
  let scatters = minifies & vec2<bool>(change < 0.3);
#if SMOOTH_MASK
  let places = at * mat4x3f(sample_place(0), sample_place(1), sample_place(2), sample_place(3));
  mask_at_samples = vec4f(full_alpha(select(places[0], point, scatters)), full_alpha(select(places[1], point, scatters)),
                          full_alpha(select(places[2], point, scatters)), full_alpha(select(places[3], point, scatters)));
#endif
  return full_alpha(select(at[0], point, scatters));
}

fn full_alpha(uv: vec2f) -> f32 {
  return filtered_level(image0, sampler0, BASE_COLOR_MAP, uv, 0.0).a;
}

// A footprint times this is a sample's UV.
fn sample_place(index: i32) -> vec3f {
  return vec3f(1.0, SAMPLE_X[index] - 0.5, SAMPLE_Y[index] - 0.5);
}
#endif

// Its alpha is the material's, without the object's opacity. Its normal is on the side that the eye sees.
fn surface_of(in: Varyings, toward_eye: vec3f, front: vec3f, side: f32) -> Surface {
  var out: Surface;
  var mapped = texel_of(in, BASE_COLOR_MAP);
#if MASK_MAP
  mapped.a = mask_at(in, mapped.a);
#endif
  out.base_color = material.base_color * attributes_of(in).color * mapped * vec4f(object_color(in).rgb, 1.0);
  let metallic_roughness = texel_of(in, METALLIC_ROUGHNESS_MAP);
  out.metallic = material.metallic * metallic_roughness.b;
  out.roughness = material.roughness * metallic_roughness.g;
  out.emissive = material.emissive * texel_of(in, EMISSIVE_MAP).rgb;
  out.occlusion = 1.0;
  if (has_map(OCCLUSION_MAP)) {
    out.occlusion += material.occlusion_strength * (texel_of(in, OCCLUSION_MAP).r - 1.0);
  }
#if NORMAL
  out.normal = bent_normal(in, front, NORMAL_MAP, material.normal_scale) * side;
  if (has_map(NORMAL_MAP)) {  // a bump that faces away would glint as if seen edge on
    out.normal -= 2.0 * min(dot(out.normal, toward_eye), 0.0) * toward_eye;
  }
#endif
#if OBJECT_EFFECTS
  out.emissive += out.base_color.rgb * in.flash_and_dissolve.x;
#endif
#if OWN_SURFACE
  let given = attributes_of(in);
  out = surface(SurfaceInput(in.local_position, given.uv0, given.uv1, given.color, given.custom0, given.custom1,
                             in.position + frame.origin_high, toward_eye, shader_parameters(), in.custom, frame.time,
                             in.identity.x, in.identity.y), out);
  out = Surface(max(out.base_color, vec4f(0.0)), saturate(out.metallic), out.roughness, max(out.emissive, vec3f(0.0)),
                unit(out.normal), saturate(out.occlusion));
#endif
  return out;
}
#endif

#if SHADED
// Fills `layers`.
fn read_layers(in: Varyings, front: vec3f, side: f32) {
#if SPECULAR
  layers.specular = factors(FACTORS_SPECULAR).w * texel_of(in, SPECULAR_MAP).a;
  layers.dielectric_f0 = min(factors(FACTORS_SPECULAR).rgb * texel_of(in, SPECULAR_COLOR_MAP).rgb, vec3f(1.0)) * layers.specular;
#endif
#if TRANSMISSION
  layers.transmission = factors(FACTORS_GLASS).x * texel_of(in, TRANSMISSION_MAP).r;
#endif
#if VOLUME
  layers.thickness = factors(FACTORS_GLASS).y * texel_of(in, THICKNESS_MAP).g * in.scale;
#endif
#if CLEARCOAT
  let coat = factors(FACTORS_CLEARCOAT);
  layers.clearcoat = coat.x * texel_of(in, CLEARCOAT_MAP).r;
  layers.clearcoat_roughness = coat.y * texel_of(in, CLEARCOAT_ROUGHNESS_MAP).g;
  layers.clearcoat_normal = bent_normal(in, front, CLEARCOAT_NORMAL_MAP, coat.z) * side;
#endif
#if SHEEN
  layers.sheen = factors(FACTORS_SHEEN) * vec4f(texel_of(in, SHEEN_COLOR_MAP).rgb, texel_of(in, SHEEN_ROUGHNESS_MAP).a);
#endif
#if IRIDESCENCE
  let film = factors(FACTORS_IRIDESCENCE);
  layers.film = vec3f(film.x * texel_of(in, IRIDESCENCE_MAP).r, film.y, mix(film.z, film.w, texel_of(in, IRIDESCENCE_THICKNESS_MAP).g));
#endif
#if ANISOTROPY
  let grain = factors(FACTORS_ANISOTROPY);
  var direction = vec3f(1.0, 0.0, 1.0);
  if (has_map(ANISOTROPY_MAP)) {
    direction = texel_of(in, ANISOTROPY_MAP).rgb * vec3f(2.0, 2.0, 1.0) - vec3f(1.0, 1.0, 0.0);
  }
  let turned = mat2x2f(grain.y, grain.z, -grain.z, grain.y) * direction.xy;
  layers.grain = tangent_frame(in, front, select(NORMAL_MAP, ANISOTROPY_MAP, has_map(ANISOTROPY_MAP))) * vec3f(turned, 0.0);
  layers.anisotropy = grain.x * direction.z;
#endif
}
#endif
