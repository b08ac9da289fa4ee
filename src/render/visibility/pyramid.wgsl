// The farthest depth in each square of 2, 4, 8... pixels. Squares at an odd edge hold the pixels that exist.
#options COMPUTED DRAWN MULTISAMPLED
#include frame.wgsl

@group(0) @binding(1) var<storage, read_write> pyramid: array<f32>;
#if MULTISAMPLED
@group(0) @binding(2) var depth: texture_multisampled_2d<f32>;
@group(0) @binding(4) var<storage> computed: array<vec4f>;
#else
@group(0) @binding(2) var depth: texture_2d<f32>;
@group(0) @binding(4) var<storage> computed: array<f32>;
#endif
@group(0) @binding(3) var occluders: texture_2d<f32>;  // or one texel of 0

const TILE = 16u;
const TILE_LEVELS = 5u;

fn farthest_in(pixel: vec2u) -> f32 {
  let inside = min(pixel, frame.viewport.zw - 1u);
  let at = frame.viewport.xy + inside;
  var samples = vec4f(0.0);
#if DRAWN
#if MULTISAMPLED
  samples = vec4f(textureLoad(depth, at, 0).r, textureLoad(depth, at, 1).r, textureLoad(depth, at, 2).r, textureLoad(depth, at, 3).r);
#else
  samples = vec4f(textureLoad(depth, at, 0).r);
#endif
#endif
#if COMPUTED
  samples = max(samples, vec4f(computed[inside.y * frame.viewport.z + inside.x]));
#endif
  let drawn = min(min(samples.x, samples.y), min(samples.z, samples.w));
  return max(drawn, textureLoad(occluders, min(inside, textureDimensions(occluders) - 1u), 0).r);
}

fn store(level: u32, at: vec2u, value: f32) {
  let texels = frame.pyramid[level];
  if (all(at < texels.yz)) {
    pyramid[texels.x + at.y * texels.y + at.x] = value;
  }
}

var<workgroup> tile: array<f32, TILE * TILE>;

@compute @workgroup_size(TILE, TILE)
fn fine_levels(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let pixel = id.xy * 2u;
  var farthest = min(min(farthest_in(pixel), farthest_in(pixel + vec2u(1u, 0u))),
                     min(farthest_in(pixel + vec2u(0u, 1u)), farthest_in(pixel + vec2u(1u, 1u))));
  store(0u, id.xy, farthest);
  tile[lane] = farthest;
  for (var level = 1u; level < TILE_LEVELS; level++) {
    workgroupBarrier();
    let step = 1u << (level - 1u);
    if (((id.x | id.y) & (2u * step - 1u)) == 0u) {
      farthest = min(min(farthest, tile[lane + step]), min(tile[lane + step * TILE], tile[lane + step * TILE + step]));
      tile[lane] = farthest;
      store(level, id.xy >> vec2u(level), farthest);
    }
  }
}

fn load(level: u32, at: vec2u) -> f32 {
  let texels = frame.pyramid[level];
  let inside = min(at, texels.yz - 1u);
  return pyramid[texels.x + inside.y * texels.y + inside.x];
}

// One workgroup makes all the rest, which are small.
@compute @workgroup_size(256)
fn coarse_levels(@builtin(local_invocation_index) lane: u32) {
  for (var level = TILE_LEVELS; level < 16u && frame.pyramid[level].y > 0u; level++) {
    let size = frame.pyramid[level].yz;
    for (var texel = lane; texel < size.x * size.y; texel += 256u) {
      let at = vec2u(texel % size.x, texel / size.x);
      let finer = level - 1u;
      store(level, at, min(min(load(finer, at * 2u), load(finer, at * 2u + vec2u(1u, 0u))),
                           min(load(finer, at * 2u + vec2u(0u, 1u)), load(finer, at * 2u + vec2u(1u, 1u)))));
    }
    storageBarrier();
  }
}
