// Where a particle is, from its emitter, its number and its age alone.
#include emitter_rows.hpp
#include frame.wgsl
#include particles.cpp

const TURN = 6.28318531;

@group(1) @binding(0) var<uniform> parameters: Parameters;
@group(1) @binding(1) var<storage> emitters: array<Emitter>;
@group(1) @binding(2) var<storage> path: array<PathPoint>;

var<private> emitter: Emitter;

fn has(flag: u32) -> bool {
  return (emitter.flags & flag) != 0u;
}

// Sets `emitter` to the one that a sprite belongs to, and returns its index.
fn find_emitter(sprite: u32) -> u32 {
  var low = 0u;
  var high = parameters.emitters;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (emitters[middle].first_sprite <= sprite) {
      low = middle;
    } else {
      high = middle;
    }
  }
  emitter = emitters[low];
  return low;
}

// The node's pose that long ago.
fn pose_at(age: f32) -> PathPoint {
  var low = emitter.first_point;
  var high = emitter.last_point;
  if (low == high) {
    return path[low];
  }
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (path[middle].age >= age) {
      low = middle;
    } else {
      high = middle;
    }
  }
  let older = path[low];
  let newer = path[high];
  let blend = saturate((older.age - age) / max(older.age - newer.age, 1e-20));
  let nearer = select(newer.rotation, -newer.rotation, dot(older.rotation, newer.rotation) < 0.0);
  return PathPoint(mix(older.position, newer.position, blend), age, normalize(mix(older.rotation, nearer, blend)));
}

fn turned(rotation: vec4f, vector: vec3f) -> vec3f {
  return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// From 0 to under 1. pcg3d, from Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
fn random(number: u32, purpose: u32) -> vec3f {
  var bits = vec3u(number, emitter.seed, purpose) * 1664525u + 1013904223u;
  for (var step = 0u; step < 2u; step++) {
    bits.x += bits.y * bits.z;
    bits.y += bits.z * bits.x;
    bits.z += bits.x * bits.y;
    bits ^= bits >> vec3u(16u);
  }
  return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

fn scattered(velocity: vec3f, chance: vec3f) -> vec3f {
  if (!has(EMITTER_FLAG_CONE)) {
    return velocity + (2.0 * chance - 1.0) * emitter.spread;
  }
  let axis = unit(velocity);
  let side = unit(cross(axis, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
  let drop = chance.x * emitter.spread;
  let around = cos(TURN * chance.y) * side + sin(TURN * chance.y) * cross(axis, side);
  return velocity * (1.0 - drop) + around * (length(velocity) * sqrt(max(drop * (2.0 - drop), 0.0)));
}

struct Particle {
  position: vec3f,
  age: f32,
  velocity: vec3f,
  angle: f32,
  node_rotation: vec4f,  // at its birth
}

// The emitter's living particles count from the oldest.
fn particle_at(rank: u32) -> Particle {
  let waited = select(0.0, emitter.delay, rank >= emitter.first_delayed);
  let age = clamp(emitter.oldest_age - waited - f32(rank) * emitter.interval, 0.0, emitter.lifetime);
  let number = emitter.first_number + rank;
  let chance = random(number, 0u);
  let birth = pose_at(age);

  let level = vec3f(cos(TURN * chance.x), 0.0, 0.0) + sin(TURN * chance.x) * parameters.ahead;
  let outward = select(level, turned(birth.rotation, level), has(EMITTER_FLAG_TURNS_RING));
  let radial = select(outward, unit(outward - parameters.up * dot(outward, parameters.up)), has(EMITTER_FLAG_LEVEL_RADIAL));
  var launch = select(emitter.velocity, turned(birth.rotation, emitter.velocity), has(EMITTER_FLAG_TURNS_VELOCITY));
  launch = select(launch, -outward * length(launch), has(EMITTER_FLAG_CONVERGES));
  launch = emitter.world_from_space * (scattered(launch, random(number, 1u)) + radial * emitter.radial_speed);

  let flown = emitter.world_from_space * (outward * emitter.ring_radius) + (launch + 0.5 * age * emitter.acceleration) * age;
  let angle = chance.y * emitter.start_angles + mix(emitter.min_spin, emitter.max_spin, chance.z) * age;
  return Particle(birth.position + flown, age, launch + age * emitter.acceleration, angle, birth.rotation);
}
