// Applies ambient occlusion, glow, the tone curve, the grade and the outline, in one pass.
#options BLOOM GRADE HDR MULTISAMPLED OCCLUSION OUTLINE
#include effect.wgsl
#if HDR
#include hdr.wgsl
#include dither.wgsl
#endif

#if OCCLUSION
#if MULTISAMPLED
// Occlusion is known for first samples alone. The others take that of the neighbour which is nearest in depth, or a
// bright thread would run along each edge.
fn occlusion_at(at: vec2i) -> f32 {
  let texel = effect.depth_corner + min(at, vec2i(effect.picture_size) - 1);
  let depths = vec4f(textureLoad(effect_depth, texel, 0).r, textureLoad(effect_depth, texel, 1).r,
                     textureLoad(effect_depth, texel, 2).r, textureLoad(effect_depth, texel, 3).r);
  var found = vec4f(load(occlusion, at).w);
  var gaps = abs(depths - depths.x);
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let gap = abs(depths - stored_depth(at + vec2i(x, y)));
      found = select(found, vec4f(load(occlusion, at + vec2i(x, y)).w), gap < gaps);
      gaps = min(gaps, gap);
    }
  }
  let drawn = sign(depths);
  return dot(found, drawn) / max(dot(drawn, drawn), 1.0);
}
#else
fn occlusion_at(at: vec2i) -> f32 {
  return load(occlusion, at).w;
}
#endif

fn share_left(at: vec2i) -> f32 {
  let strength = effect.parameters[0].x;
  let ambient = saturate(load(surface, at).w);
  return 1.0 - ambient * saturate(strength * occlusion_at(at));
}
#else
fn share_left(at: vec2i) -> f32 {
  return 1.0;
}
#endif

#if GRADE
fn graded(premultiplied: vec4f) -> vec4f {
  let balance = mat3x3f(effect.parameters[2].xyz, effect.parameters[3].xyz, effect.parameters[4].xyz);
  let contrast = effect.parameters[2].w;
  let saturation = effect.parameters[3].w;
  let lift = effect.parameters[5].xyz;
  let gain = effect.parameters[6].xyz;
  let power = effect.parameters[7].xyz;
  const GREY = 0.18;
  const TINY = vec3f(1e-30);

  let cover = max(premultiplied.a, min(1.0, brightest(premultiplied.rgb)));  // added light has no alpha
  var rgb = balance * (premultiplied.rgb / max(cover, 1e-6));
  rgb = GREY * pow(max(rgb / GREY, TINY), vec3f(contrast));
  rgb = max(mix(vec3f(luminance(rgb)), rgb, saturation), vec3f(0.0));
  rgb = pow(max(lift + (gain - lift) * rgb, TINY), power);
  // Past white, a translucent pixel would turn into added light, and seem more opaque.
  return vec4f(min(rgb, vec3f(select(65000.0, 1.0, cover < 1.0))) * cover, premultiplied.a);
}
#endif

#if OUTLINE
fn outlined(under: vec4f, at: vec2i) -> vec4f {
  let width = effect.parameters[0].z;
  let ink = effect.parameters[1];
  let reach = i32(ceil(width));
  var gap = 1000.0;  // from this pixel's near side to the selection's edge
  for (var y = -reach; y <= reach; y++) {
    let nearest = load(rows, at + vec2i(0, y));
    gap = min(gap, length(vec2f(nearest.x, f32(y))) - nearest.y);
  }
  // Squared, so that little of the background shows between an object and its outline.
  let selected = saturate(load(surface, at).z);
  let cover = saturate(width - max(gap, 0.0)) * (1.0 - selected * selected);
  return mix(under, vec4f(ink.rgb, 1.0), cover * ink.a);
}
#endif

fn shade(pixel: Pixel) -> vec4f {
  var result = load(color, pixel.at);
#if HDR
  var lit = load(light, pixel.at);
  lit = vec4f(min(lit.rgb, vec3f(65000.0)) * share_left(pixel.at), lit.a);
#if BLOOM
  let added = sample_texels(glow, (vec2f(pixel.at) + 0.5) / 2.0).rgb * effect.parameters[0].y;
  lit += vec4f(added, 0.0);
  // Glow covers a clear background as far as it is bright, or a file with straight alpha would lose it.
  result.a += (1.0 - result.a) * saturate(brightest(added));
#endif
  result = compose(lit, result);
#else
  result = vec4f(result.rgb * share_left(pixel.at), result.a);
#endif
#if GRADE
  result = graded(result);
#endif
#if HDR
  // By no more than the light that a pixel has, so that a flat background stays flat.
  let dither = min(dither_reach(result.rgb), vec3f(effect.dither * brightest(lit.rgb)));
  result = vec4f(result.rgb + dither_noise(vec2u(pixel.at)) * dither, result.a);
#endif
#if OUTLINE
  result = outlined(result, pixel.at);
#endif
  return result;
}
