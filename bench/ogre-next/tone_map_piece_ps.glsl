// Khronos's PBR Neutral curve, applied at the end of each material's shader, as Myriad and the three.js driver do.
@piece( custom_ps_posExecution )
{
  vec3 shown = outPs_colour0.xyz;
  float least = min(shown.r, min(shown.g, shown.b));
  shown -= least < 0.08 ? least - 6.25 * least * least : 0.04;
  float peak = max(shown.r, max(shown.g, shown.b));
  if (peak > 0.76) {
    float limited = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    shown = mix(vec3(limited), shown * (limited / peak), 1.0 / (0.15 * (peak - limited) + 1.0));
  }
  outPs_colour0.xyz = shown;
}
@end
