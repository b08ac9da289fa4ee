// Applies ambient occlusion, glow, the tone curve, the grade and the outline, in one pass.
#include effect.wgsl
#if HDR
#include hdr.wgsl
#endif

#if OCCLUSION
// The mean over one period of the noise, of the neighbours that lie on the same surface.
fn smooth_occlusion(at: vec2i) -> f32 {
  let own = load(occlusion, at);
  if (all(own.xyz == vec3f(0.0))) {
    return 0.0;
  }
  let here = point_at(vec2f(at), stored_depth(at));
  var sum = vec2f(own.w, 1.0);
  for (var y = -2; y <= 2; y++) {
    for (var x = -2; x <= 2; x++) {
      let next = at + vec2i(x, y);
      let other = load(occlusion, next);
      let agreement = 2.0 * dot(own.xyz, other.xyz) - 1.0;
      if (agreement > 0.0 && (x != 0 || y != 0) && is_in_picture(next)) {
        let rise = abs(dot(normalize(point_at(vec2f(next), stored_depth(next)) - here), own.xyz));
        let box = min(vec2f(1.0), 2.5 - abs(vec2f(vec2i(x, y))));
        sum += vec2f(other.w, 1.0) * (box.x * box.y * agreement * saturate(1.0 - 2.0 * rise));
      }
    }
  }
  return sum.x / sum.y;
}

fn share_left(at: vec2i) -> f32 {
  let strength = effect.parameters[0].x;
  let ambient = saturate(load(surface, at).w);
  if (ambient == 0.0) {
    return 1.0;
  }
  return 1.0 - ambient * saturate(strength * smooth_occlusion(at));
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
  return vec4f(min(rgb, vec3f(65000.0)) * cover, premultiplied.a);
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
#if OUTLINE
  result = outlined(result, pixel.at);
#endif
  return result;
}
