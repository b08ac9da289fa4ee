// Writes the pose of each listed player, as deform.wgsl reads it. A workgroup takes as many players as it has threads
// for: each thread samples a link, and then multiplies up from a joint.
#include played_poses.hpp
#include sample_clips.wgsl

@group(0) @binding(0) var<uniform> sight: Sight;
@group(0) @binding(1) var<storage> players: array<Player>;
@group(0) @binding(2) var<storage> seen: array<u32>;  // see choose_poses.wgsl
@group(0) @binding(3) var<storage> layers: array<Layer>;
@group(0) @binding(5) var<storage, read_write> deforms: array<vec4f>;

const UNIT = 1.0 / 4294967296.0;

// The upper word of a product, or up to 3 more.
fn upper_word(one: u32, other: u32) -> u32 {
  return (one >> 16u) * (other >> 16u) + (((one >> 16u) * (other & 0xffffu)) >> 16u) + (((one & 0xffffu) * (other >> 16u)) >> 16u) + 3u;
}

fn moment_of(player: Player, index: u32) -> Moment {
  let layer = layers[player.first_layer + index];
  let passed = sight.now - player.since - vec2u(0u, u32(sight.now.x < player.since.x));
  let seconds = f32(bitcast<i32>(passed.y)) + f32(passed.x) * UNIT;
  var time = clamp(layer.time + seconds * layer.speed, 0.0, layer.duration);
  if (any(layer.rate != vec2u(0u)) && any(passed != vec2u(0u))) {
    let phase = layer.phase + passed.y * layer.rate.x + passed.x * layer.rate.y + upper_word(passed.x, layer.rate.x) +
                u32(abs(bitcast<i32>(layer.rate.y))) + 1u;  // for the rounding of `passed`
    time = f32(phase) * UNIT * layer.duration;
  }
  let faded = select(0.0, saturate(seconds / player.fade_left), player.fade_left > 0.0);
  return Moment(layer.clip, time, layer.duration * 3e-7, mix(layer.weight, layer.faded_weight, faded));
}

fn total_weight(player: Player) -> f32 {
  var total = 0.0;
  for (var index = 0u; index < player.layers; index++) {
    total += moment_of(player, index).weight;
  }
  return total;
}

// Three rows, as Affine in transform.hpp.
fn local_matrix(player: Player, link: u32, total: f32) -> mat3x4f {
  let stored = mat3x4f(numbers_at(link + RIG_LINK_POSITION), numbers_at(link + RIG_LINK_ROTATION), numbers_at(link + RIG_LINK_SCALE));
  var pose = stored;
  var sum = max(1.0 - total, 0.0);
  for (var index = 0u; index < player.layers; index++) {
    let moment = moment_of(player, index);
    if (moment.weight > 0.0) {
      let channels = channels_of(moment.clip, clips[link + RIG_LINK_RANK]);
      let own = mat3x4f(value_of(channels, POSITIONS, 0u, moment, stored[0]), value_of(channels, ROTATIONS, 0u, moment, stored[1]),
                        value_of(channels, SCALES, 0u, moment, stored[2]));
      if (sum == 0.0) {
        pose = own;
      } else {
        let part = moment.weight / (sum + moment.weight);
        pose = mat3x4f(mix(pose[0], own[0], part), slerp(pose[1], own[1], part), mix(pose[2], own[2], part));
      }
      sum += moment.weight;
    }
  }
  let turn = pose[1];
  let square = 2.0 * turn.xyz * turn.xyz;
  let pairs = 2.0 * turn.yxx * turn.zzy;
  let with_w = 2.0 * turn.xyz * turn.w;
  let shear = numbers_at(link + RIG_LINK_SHEAR);
  let stretch = mat3x3f(pose[2].x, 0.0, 0.0, shear.x, pose[2].y, 0.0, shear.y, shear.z, pose[2].z);
  return mat3x4f(vec4f(vec3f(1.0 - square.y - square.z, pairs.z - with_w.z, pairs.y + with_w.y) * stretch, pose[0].x),
                 vec4f(vec3f(pairs.z + with_w.z, 1.0 - square.x - square.z, pairs.x - with_w.x) * stretch, pose[0].y),
                 vec4f(vec3f(pairs.y - with_w.y, pairs.x + with_w.x, 1.0 - square.x - square.y) * stretch, pose[0].z));
}

// `inner` acts first.
fn compose(outer: mat3x4f, inner: mat3x4f) -> mat3x4f {
  return mat4x4f(inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, 1.0)) * outer;
}

// Writes a row for each morph target that has a weight, and returns how many.
fn write_weights(player: Player, stored_weights: u32, first_row: u32, total: f32) -> u32 {
  var used = 0u;
  for (var morph = 0u; morph < min(player.weights, clips[player.rig + RIG_HEADER_WEIGHTS]); morph++) {
    let stored = number_at(stored_weights + morph);
    var weight = stored;
    for (var index = 0u; index < player.layers; index++) {
      let moment = moment_of(player, index);
      let channels = channels_of(moment.clip, clips[player.rig + RIG_HEADER_RANK]);
      weight += moment.weight / max(total, 1.0) * (value_of(channels, WEIGHTS, morph, moment, vec4f(stored)).x - stored);
    }
    if (weight != 0.0) {
      deforms[first_row + used] = vec4f(f32(morph), weight, 0.0, 0.0);
      used++;
    }
  }
  return used;
}

var<workgroup> locals: array<mat3x4f, RIG_MOST_LINKS>;
var<workgroup> parents: array<u32, RIG_MOST_LINKS>;

// `first_local` is where the player's links lie in `locals`.
fn write_pose(player: Player, total: f32, first_local: u32, thread: u32) {
  let joints = clips[player.rig + RIG_HEADER_JOINTS];
  let first_link = player.rig + RIG_HEADER_WORDS;
  let first_joint = first_link + clips[player.rig + RIG_HEADER_LINKS] * RIG_LINK_WORDS;
  for (var joint = thread; joint < joints; joint += sight.threads) {
    let own = first_joint + joint * RIG_JOINT_WORDS;
    let rows = own + RIG_JOINT_JOINT_FROM_MESH;
    var matrix = mat3x4f(numbers_at(rows), numbers_at(rows + 4u), numbers_at(rows + 8u));
    for (var link = clips[own + RIG_JOINT_LINK]; link != RIG_ABSENT; link = parents[first_local + link]) {
      matrix = compose(locals[first_local + link], matrix);
    }
    let row = player.pose + 1u + 3u * joint;
    deforms[row] = matrix[0] * number_at(player.rig + RIG_HEADER_HANDEDNESS);
    deforms[row + 1u] = matrix[1];
    deforms[row + 2u] = matrix[2];
  }
  if (thread == sight.threads - 1u) {
    let used = write_weights(player, first_joint + joints * RIG_JOINT_WORDS, player.pose + 1u + 3u * joints, total);
    deforms[player.pose] = vec4f(f32(joints), f32(used), 0.0, 0.0);
  }
}

@compute @workgroup_size(RIG_MOST_LINKS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let together = RIG_MOST_LINKS / sight.threads;
  let thread = lane % sight.threads;
  for (var first = group.x * together; first < seen[3]; first += seen[0] * together) {
    let place = first + lane / sight.threads;
    let has_player = place < min(first + together, seen[3]);
    let player = players[seen[4u + select(first, place, has_player)]];
    let total = total_weight(player);
    if (has_player && thread < clips[player.rig + RIG_HEADER_LINKS]) {
      let link = player.rig + RIG_HEADER_WORDS + thread * RIG_LINK_WORDS;
      locals[lane] = local_matrix(player, link, total);
      parents[lane] = clips[link + RIG_LINK_PARENT];
    }
    workgroupBarrier();
    if (has_player) {
      write_pose(player, total, lane - thread, thread);
    }
    workgroupBarrier();
  }
}
