// Lists the players whose nodes lie on one page of objects, and have a part that some view may see.
#include objects.wgsl
#include played_poses.hpp
#include split_position.wgsl
#include workgroup.wgsl

struct Seen {
  groups: atomic<u32>,  // of the dispatch that samples them
  ones: array<u32, 2>,
  count: atomic<u32>,
  rows: array<u32>,
}

@group(0) @binding(0) var<uniform> sight: Sight;
@group(0) @binding(1) var<storage> players: array<Player>;
@group(0) @binding(2) var<storage, read_write> seen: Seen;
@group(0) @binding(3) var<storage> parts: array<u32>;
@group(0) @binding(4) var<storage> objects: array<Object>;
@group(0) @binding(5) var<storage> shapes: array<Shape>;
@group(0) @binding(6) var<storage> volumes: array<array<vec4f, 6>>;

fn may_be_seen(slot: u32) -> bool {
  if (slot >= sight.page_slots) {
    return true;  // it lies on another page than its node
  }
  let object = objects[slot];
  let position = split_difference(position_high(object), object.position_low, sight.origin_high, sight.origin_low, sight.zero);
  let box = box_of(object, shapes[object.appearance], position);
  var inside = sight.volumes == 0u || (object.flags & OBJECT_NEVER_CULLED) != 0u;
  for (var volume = 0u; volume < sight.volumes && !inside; volume++) {
    inside = true;
    for (var plane = 0u; plane < 6u; plane++) {
      inside = inside && reaches_past(box, volumes[volume][plane]);
    }
  }
  return inside && (object.layers & sight.layers) != 0u;
}

var<workgroup> first_place: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
  let player = players[min(thread.x, sight.players - 1u)];
  var wanted = false;
  if (thread.x < sight.players && parts[player.first_part] - sight.first_slot < sight.page_slots) {
    for (var part = 0u; part < player.parts && !wanted; part++) {
      wanted = may_be_seen(parts[player.first_part + part] - sight.first_slot);
    }
  }
  clear_votes(lane);
  let place = vote(lane, wanted);
  if (lane == 0u && place.total > 0u) {
    first_place = atomicAdd(&seen.count, place.total);
    atomicMax(&seen.groups, min((first_place + place.total - 1u) / (WORKGROUP / sight.threads) + 1u, 65535u));
  }
  workgroupBarrier();
  if (wanted) {
    seen.rows[first_place + place.before] = thread.x;
  }
}
