#options ACES AGX NEUTRAL NO_CURVE

// Each curve takes and gives linear sRGB.
#if NEUTRAL
// Khronos PBR Neutral.
fn tone_map(light: vec3f) -> vec3f {
  const KNEE = 0.76;
  const ROOM = 1.0 - KNEE;
  let darkest = min(min(light.r, min(light.g, light.b)), 0.08);
  let color = light - (darkest - 6.25 * darkest * darkest);
  let peak = max(color.r, max(color.g, color.b));
  if (peak <= KNEE) {
    return color;
  }
  let new_peak = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
  return mix(vec3f(new_peak), color * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}
#endif

#if ACES
// Stephen Hill's fit of the reference and output transforms. The gain keeps mid grey near the other curves'.
fn tone_map(light: vec3f) -> vec3f {
  const INTO = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const BACK = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  let v = INTO * (light / 0.6);
  return saturate(BACK * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081)));
}
#endif

#if AGX
// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
fn tone_map(light: vec3f) -> vec3f {
  const INTO = mat3x3f(0.84247906, 0.04232824, 0.04237565, 0.07843360, 0.87846864, 0.07843360,
                       0.07922375, 0.07916613, 0.87914297);
  const BACK = mat3x3f(1.19687901, -0.05289685, -0.05297164, -0.09802088, 1.15190313, -0.09804345,
                       -0.09902974, -0.09896118, 1.15107367);
  const DARKEST_STOP = -12.47393;
  const STOPS = 16.5;
  let x = saturate((log2(max(INTO * light, vec3f(1e-10))) - DARKEST_STOP) / STOPS);
  let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  return pow(clamp(BACK * curve, vec3f(1e-10), vec3f(1.0)), vec3f(2.2));
}
#endif

#if NO_CURVE
fn tone_map(light: vec3f) -> vec3f {
  return light;
}
#endif
