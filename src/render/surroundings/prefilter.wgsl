// Convolves a cube with one lobe, into a sheet that holds its faces in two rows of three.
// It is no kernel because those of SwiftShader read black beyond the edges of a cube's faces.
#include fullscreen.wgsl
#include lobes.hpp
#include prefilter.cpp

struct Lobe {
  header: LobeHeader,
  terms: array<LobeTerm>,  // taps, and then hot spots
}

@group(0) @binding(0) var<storage> lobe: Lobe;
@group(0) @binding(1) var sharp: texture_cube<f32>;
@group(0) @binding(2) var trilinear: sampler;

// GGX times the cosine, not normalised.
fn lobe_at(cosine: f32) -> f32 {
  let spread = mix(lobe.header.alpha_squared, 1.0, 0.5 - 0.5 * cosine);
  return max(cosine, 0.0) / (spread * spread);
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  let place = in.uv * vec2f(3.0, 2.0);
  let face = u32(place.x) + 3u * u32(place.y);
  let point = fract(place) * 2.0 - 1.0;
  let normal = normalize(lobe.header.face_axes[face] * vec3f(point, 1.0));
  let tangent = normalize(vec3f(normal.z, 0.0, -normal.x));  // no texel's centre lies on the Y axis
  let axes = mat3x3f(tangent, cross(normal, tangent), normal);

  var sum = vec3f(0.0);
  for (var index = 0u; index < lobe.header.tap_count; index++) {
    let tap = lobe.terms[index];
    let direction = axes * tap.direction;
    // Texels shrink toward a face's corners.
    let facing = max(max(abs(direction.x), abs(direction.y)), abs(direction.z));
    sum += textureSampleLevel(sharp, trilinear, direction, tap.mip - 1.5 * log2(facing)).rgb * tap.weight;
  }
  for (var index = lobe.header.tap_count; index < arrayLength(&lobe.terms); index++) {
    sum += lobe.terms[index].weight * lobe_at(dot(normal, lobe.terms[index].direction));
  }
  return vec4f(sum, 1.0);
}
