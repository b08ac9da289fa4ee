// A scene's environment, sky and fog. Directions are unit vectors in the world's axes.
// The includer declares `smooth_sampler`: trilinear and clamped.
#include frame.wgsl
#include surroundings.hpp

@group(0) @binding(6) var<uniform> surroundings: SurroundingsUniforms;
@group(0) @binding(7) var reflections_cube: texture_cube<f32>;
@group(0) @binding(8) var backdrop_cube: texture_cube<f32>;

// The inverse of `roughness_of` in prefilter.cpp. The second term leads quickly through mips that are only smaller.
fn reflection_mip(roughness: f32) -> f32 {
  let gloss = 1.0 - roughness;
  return min(frame.roughest_mip - 4.4 * gloss * gloss, 30.0 * roughness - 1.35);
}

fn stored_reflection(direction: vec3f, mip: f32) -> vec3f {
  return textureSampleLevel(reflections_cube, smooth_sampler, direction, mip).rgb;
}

// What a white matte surface reflects. GGX's lobe at roughness 1 is exactly the cosine lobe.
fn environment_irradiance(normal: vec3f) -> vec3f {
  return stored_reflection(frame.panorama_from_world * normal, frame.roughest_mip) * frame.environment_intensity;
}

fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
  return stored_reflection(frame.panorama_from_world * direction, reflection_mip(roughness)) * frame.environment_intensity;
}

// The mode that is not in use adds 0.
fn fog_amount(distance: f32) -> f32 {
  return saturate((distance - surroundings.fog_start) * surroundings.fog_slope) + (1.0 - exp2(distance * surroundings.fog_exponent));
}

fn fog_color() -> vec3f {
  return surroundings.fog_color;
}

// An orthographic view shows about one radian of sky.
fn sky_pixel_angle() -> f32 {
  return select(1.0 / frame.picture_height, frame.pixel_size.x, frame.perspective > 0.0);
}

// A display colour.
fn gradient_sky(direction: vec3f) -> vec3f {
  let sky = mix(surroundings.horizon, surroundings.zenith, saturate(dot(direction, surroundings.up)));
  let inside = surroundings.sun_chord - distance(direction, frame.toward_sun);
  return mix(sky, surroundings.sun_color, saturate(inside / sky_pixel_angle() + 0.5) * f32(any(frame.toward_sun != vec3f(0.0))));
}

// Radiance.
fn environment_sky(direction: vec3f) -> vec3f {
  let toward = frame.panorama_from_world * direction;
  let blurred_share = saturate(surroundings.blur * 12.0);
  var stored = vec3f(0.0);
  if (blurred_share < 1.0) {
    let texels_in_pixel = sky_pixel_angle() * 0.5 * f32(textureDimensions(backdrop_cube).x);
    stored = textureSampleLevel(backdrop_cube, smooth_sampler, toward, log2(texels_in_pixel)).rgb * (1.0 - blurred_share);
  }
  if (blurred_share > 0.0) {
    // A tetrahedron's corners form a square on every face, which rounds off the creases between texels.
    let mip = max(reflection_mip(surroundings.blur), 0.0);
    let corner = vec2f(0.6, -0.6) * exp2(mip) / f32(textureDimensions(reflections_cube).x);
    stored += (stored_reflection(toward + corner.xxx, mip) + stored_reflection(toward + corner.xyy, mip) +
               stored_reflection(toward + corner.yxy, mip) + stored_reflection(toward + corner.yyx, mip)) * (0.25 * blurred_share);
  }
  return stored * frame.environment_intensity;
}
