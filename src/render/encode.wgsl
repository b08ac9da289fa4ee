#options ENCODE

fn srgb_from_linear(light: vec3f) -> vec3f {
  return select(1.055 * pow(max(light, vec3f(1e-10)), vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

// The nearest colour that eight bits of sRGB hold. Hardware stores those exactly, but may round others either way.
fn nearest_stored(light: vec3f) -> vec3f {
  let stored = round(srgb_from_linear(saturate(light)) * 255.0) / 255.0;
  return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
}

// A premultiplied linear colour, as the target wants it. ENCODE is for one that holds sRGB but does not encode it.
fn for_target(color: vec4f) -> vec4f {
#if ENCODE
  let cover = max(color.a, min(1.0, max(color.r, max(color.g, color.b))));  // added light has no alpha
  return vec4f(srgb_from_linear(saturate(color.rgb / max(cover, 1e-6))) * cover, color.a);
#else
  return color;
#endif
}
