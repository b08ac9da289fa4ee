// A premultiplied linear colour, as the target wants it. ENCODE is for one that holds sRGB but does not encode it.
fn for_target(color: vec4f) -> vec4f {
#if ENCODE
  let cover = max(color.a, min(1.0, max(color.r, max(color.g, color.b))));  // added light has no alpha
  let straight = saturate(color.rgb / max(cover, 1e-6));
  let curved = 1.055 * pow(max(straight, vec3f(1e-10)), vec3f(1.0 / 2.4)) - 0.055;
  return vec4f(select(curved, straight * 12.92, straight <= vec3f(0.0031308)) * cover, color.a);
#else
  return color;
#endif
}
