// Adds each small sprite of one emitter to the sums of its pixels, as particle_draw.wgsl would draw it, and empties it.
#options MULTISAMPLED SECTIONS TEXTURED
#include particle_look.wgsl
#include particle_sums.hpp
#include workgroup.wgsl

@group(1) @binding(0) var<uniform> run: SpriteRun;
@group(1) @binding(1) var<storage, read_write> sprites: array<Sprite>;
@group(1) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;
@group(1) @binding(3) var<storage, read_write> leftovers: array<atomic<u32>>;
#if MULTISAMPLED
@group(1) @binding(4) var depth: texture_multisampled_2d<f32>;
#else
@group(1) @binding(4) var depth: texture_2d<f32>;
#endif
#if TEXTURED
@group(1) @binding(5) var strip: texture_2d<f32>;
const VERTICES = 6u;
#else
const VERTICES = 3u;
#endif

const MOST_REACH = 6.0;  // in pixels, from a sprite's centre

// In the quad, or in the triangle around a dot.
fn is_drawn_at(corner: vec2f) -> bool {
#if TEXTURED
  return all(abs(corner) <= vec2f(1.0));
#else
  return corner.y >= -1.0 && corner.y <= 2.0 - 1.7320508 * abs(corner.x);
#endif
}

fn add(pixel: vec2u, light: vec3f) {
  let word = (pixel.y * frame.viewport.z + pixel.x) * PARTICLE_SUM_WORDS;
  let steps = vec3u(min(light * PARTICLE_SUM_ONE + 0.5, vec3f(1073741824.0)));
  let before = vec3u(atomicAdd(&sums[word], steps.x), atomicAdd(&sums[word + 1u], steps.y), atomicAdd(&sums[word + 2u], steps.z));
  if (any(before + steps < before)) {
    atomicOr(&sums[word + 3u], dot(vec3u(before + steps < before), vec3u(1u, 2u, 4u)));
  }
}

// From a point of the picture, with a third coordinate of 1, to the sprite's corner and the depth, each over w; and 1 / w.
struct Planes {
  corner_from_point: mat3x3f,
  depths: vec3f,
}

fn is_visible(planes: Planes, pixel: vec2u, point: vec2f, sample: i32) -> bool {
  let over_w = vec3f(point, 1.0) * planes.corner_from_point;
  let own = dot(over_w, planes.depths);
  return is_drawn_at(over_w.xy / over_w.z) && own <= 1.0 && own >= textureLoad(depth, frame.viewport.xy + pixel, sample).r;
}

// `point` is the pixel's corner.
fn visible_share(planes: Planes, pixel: vec2u, point: vec2f) -> f32 {
#if MULTISAMPLED
  var share = 0.0;
  for (var sample = 0; sample < 4; sample++) {
    share += 0.25 * f32(is_visible(planes, pixel, point + vec2f(SAMPLE_X[sample], SAMPLE_Y[sample]), sample));
  }
  return share;
#else
  return f32(is_visible(planes, pixel, point + 0.5, 0));
#endif
}

// False if it is too large.
fn add_sprite(sprite: Sprite) -> bool {
  let center = frame.clip_from_eye * vec4f(sprite.center, 1.0);
  let right = frame.clip_from_eye * vec4f(sprite.right, 0.0);
  let upward = frame.clip_from_eye * vec4f(sprite.upward, 0.0);
  let half_size = 0.5 * vec2f(frame.viewport.zw) * vec2f(1.0, -1.0);
  let middle = center.xy / center.w;
  // Points count in pixels from its centre, which keeps them exact.
  let across = vec3f((right.xy - middle * right.w) * half_size, right.w);
  let along = vec3f((upward.xy - middle * upward.w) * half_size, upward.w);
  let nearest_w = center.w - abs(right.w) - abs(upward.w);
#if TEXTURED
  let reach = (abs(across.xy) + abs(along.xy)) / nearest_w + select(0.0, 0.375, frame.sample_reach > 0.0);
#else
  let reach = sqrt(across.xy * across.xy + along.xy * along.xy) / nearest_w;
#endif
  if (!(nearest_w > 0.0 && max(reach.x, reach.y) <= MOST_REACH)) {
    return false;
  }
  let ahead = vec3f(0.0, 0.0, center.w);
  let volume = dot(across, cross(along, ahead));
  if (volume == 0.0) {
    return true;
  }
  let planes = Planes(mat3x3f(cross(along, ahead), cross(ahead, across), cross(across, along)) * (1.0 / volume),
                      vec3f(right.z, upward.z, center.z));
  let at = middle * half_size + abs(half_size);
  let first = vec2u(clamp(ceil(at - reach - 0.5), vec2f(0.0), vec2f(frame.viewport.zw)));
  let end = vec2u(clamp(floor(at + reach + 0.5), vec2f(0.0), vec2f(frame.viewport.zw)));
  for (var y = first.y; y < end.y; y++) {
    for (var x = first.x; x < end.x; x++) {
      let point = vec2f(vec2u(x, y)) - at;
      let over_w = vec3f(point + 0.5, 1.0) * planes.corner_from_point;
      let corner = over_w.xy / over_w.z;
      let position = sprite.center + corner.x * sprite.right + corner.y * sprite.upward;
      var light = to_targets(particle_look(corner, vec3u(sprite.red_green, sprite.blue_alpha, sprite.cell_and_cells), position)).color.rgb;
#if SECTIONS
      light *= f32(!is_cut(position));
#endif
      if (any(light > vec3f(0.0))) {
        let share = visible_share(planes, vec2u(x, y), point);
        if (share > 0.0) {
          add(vec2u(x, y), light * share);
        }
      }
    }
  }
  return true;
}

var<workgroup> large_end: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (lane == 0u) {
    atomicStore(&large_end, 0u);
  }
  workgroupBarrier();
  let index = run.first_sprite + thread.x;
  if (thread.x < run.count && sprites[index].blue_alpha != 0u) {
    if (add_sprite(sprites[index])) {
      sprites[index] = Sprite();
    } else {
      atomicMax(&large_end, thread.x + 1u);
    }
  }
  workgroupBarrier();
  if (lane == 0u && atomicLoad(&large_end) > 0u) {
    atomicMax(&leftovers[run.leftover_word], VERTICES * atomicLoad(&large_end));
  }
}
