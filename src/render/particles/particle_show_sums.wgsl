// Adds the sums of particle_add.wgsl to the picture.
#include fullscreen.wgsl
#include outputs.wgsl
#include particle_sums.hpp

@group(1) @binding(0) var<storage> sums: array<vec4u>;

@fragment
fn fragment(in: Covered) -> Targets {
  let pixel = vec2u(in.clip.xy) - frame.viewport.xy;
  let sum = sums[pixel.y * frame.viewport.z + pixel.x];
  if (all(sum == vec4u(0u))) {
    discard;
  }
  let steps = select(sum.xyz, vec3u(0xffffffffu), (vec3u(sum.w) & vec3u(1u, 2u, 4u)) != vec3u(0u));
  var shown = unlit(vec3f(steps) / PARTICLE_SUM_ONE, 1.0);
  shown.cover = 0.0;
  return to_targets(shown);
}
