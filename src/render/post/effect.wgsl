// What every pass of an effect starts from, ours or a user's. A pass defines `shade`, or with OWN_MAIN its own kernel.
// The images that it reads are declared after this by post_programs.cpp, under the names that the pass gives them.
#options DEPTH DRAWN OWN_MAIN

#include clock.wgsl
#include post_chain.cpp

struct Pixel {
  at: vec2i,
  uv: vec2f,
}

@group(0) @binding(0) var<uniform> effect: EffectUniforms;
@group(0) @binding(1) var smooth_sampler: sampler;

fn scene_clock() -> Clock {
  return effect.clock;
}

// Past the edge, the edge goes on.
fn load(image: texture_2d<f32>, at: vec2i) -> vec4f {
  return textureLoad(image, clamp(at, vec2i(0), vec2i(textureDimensions(image)) - 1), 0);
}

fn sample_at(image: texture_2d<f32>, uv: vec2f) -> vec4f {
  return textureSampleLevel(image, smooth_sampler, uv, 0.0);
}

// Between texels, whose centres are at halves.
fn sample_texels(image: texture_2d<f32>, place: vec2f) -> vec4f {
  return sample_at(image, place / vec2f(textureDimensions(image)));
}

fn luminance(rgb: vec3f) -> f32 {
  return dot(rgb, vec3f(0.2126, 0.7152, 0.0722));
}

fn brightest(rgb: vec3f) -> f32 {
  return max(rgb.r, max(rgb.g, rgb.b));
}

fn is_in_picture(at: vec2i) -> bool {
  return all(vec2u(at) < vec2u(effect.picture_size));
}

#if DEPTH
// Reversed: 0 is the background. Of a multisampled buffer, the first sample.
fn stored_depth(at: vec2i) -> f32 {
  return textureLoad(effect_depth, effect.depth_corner + clamp(at, vec2i(0), vec2i(effect.picture_size) - 1), 0).r;
}

fn point_at(at: vec2f, stored: f32) -> vec3f {
  let point = effect.point_from_pixel * vec4f(at + 0.5, stored, 1.0);
  return point.xyz / point.w;
}

// Metres along the view's axis.
fn depth_at(at: vec2i) -> f32 {
  let stored = stored_depth(at);
  if (stored == 0.0) {
    return 1e30;
  }
  return dot(point_at(vec2f(at), stored), effect.forward);
}
#endif

#if DRAWN
#include fullscreen.wgsl

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  return shade(Pixel(vec2i(in.clip.xy), in.clip.xy / effect.size));
}
#else
@group(0) @binding(2) var effect_output: texture_storage_2d<rgba16float, write>;

fn store(at: vec2i, value: vec4f) {
  if (all(vec2u(at) < vec2u(effect.size))) {
    textureStore(effect_output, at, value);
  }
}

#if !OWN_MAIN
@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  store(vec2i(id.xy), shade(Pixel(vec2i(id.xy), (vec2f(id.xy) + 0.5) / effect.size)));
}
#endif
#endif
