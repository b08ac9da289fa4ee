// Decides which objects draw, and at which level. With PIECES, the same for the pieces of large meshes.
// A workgroup's x is a chunk, and its y a view. Each writes its items, in slot order, to the start of its own part of `items`.
#options MANY_VIEWS PIECES
#include frame.wgsl
#include objects.wgsl
#include lists.wgsl
#include level_choice.wgsl
#include special_slots.hpp
#include specks.wgsl

@group(0) @binding(1) var<uniform> phase: u32;
@group(1) @binding(2) var<storage, read_write> items: array<Item>;
@group(1) @binding(3) var<storage> objects: array<Object>;
@group(1) @binding(4) var<storage> levels: array<Level>;
@group(1) @binding(5) var<storage> shapes: array<Shape>;
#if PIECES
@group(1) @binding(6) var<storage> piece_uses: array<PieceUse>;
#else
@group(1) @binding(6) var<storage> chunk_bounds: array<ChunkBounds>;
#endif
@group(2) @binding(0) var<storage, read_write> states: array<atomic<u32>>;

fn in_frustum(box: Box) -> bool {
  var inside = true;
  for (var index = 0; index < 6; index++) {
    inside &= reaches_past(box, frame.planes[index]);
  }
  return inside;
}

struct Candidate {
  draws: bool,
  item: Item,
}

var<workgroup> work: atomic<u32>;

fn box_in_eye_space(object: Object, shape: Shape) -> Box {
  return box_of(object, shape, eye_from_world(position_high(object), object.position_low));
}

// Each has a `consider`.
#if MANY_VIEWS
#include cull_depth.wgsl
#else
#include cull_camera.wgsl
#endif

#if !PIECES
fn may_be_seen(bounds: ChunkBounds) -> bool {
  let half_size = (bounds.high - bounds.low) * 0.5;
  let axes = mat3x3f(half_size.x, 0.0, 0.0, 0.0, half_size.y, 0.0, 0.0, 0.0, half_size.z);
  let center = eye_from_world(bounds.low * 0.5 + bounds.high * 0.5, vec3f(0.0));
  return half_size.x >= 0.0 && in_frustum(Box(center, axes));
}

fn is_skipped(bounds: ChunkBounds, lane: u32) -> bool {
#if MANY_VIEWS
  // The compiler cannot see that all lanes have one `view`, and a barrier follows.
  if (lane == 0u) {
    shared_total = u32(has_option(OPTION_SKIPS_CHUNKS) && !may_be_seen(bounds));
  }
  return workgroupUniformLoad(&shared_total) != 0u;
#else
  return has_option(OPTION_SKIPS_CHUNKS) && !may_be_seen(bounds);
#endif
}
#endif

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
#if MANY_VIEWS
  view = group.y;
#endif
#if PIECES
  let chunk = group.y * lists.chunks + lists.object_chunks + group.x;
#else
  let chunk = group.y * lists.chunks + group.x;
  if (is_skipped(chunk_bounds[group.x], lane)) {
    if (lane == 0u) {
      atomicStore(&counters[chunk_count_word(chunk)], 0u);
    }
    return;
  }
#endif
  if (lane == 0u) {
    atomicStore(&work, 0u);
  }
  clear_votes(lane);
  let candidate = consider(group.x * WORKGROUP + lane);
  let place = vote(lane, candidate.draws);
  if (candidate.draws) {
    items[chunk * WORKGROUP + place.before] = candidate.item;
  }
  if (lane == 0u) {
    atomicStore(&counters[chunk_count_word(chunk)], place.total);
    if (place.total > 0u) {
      atomicAdd(&counters[COUNTER_GROUP_COUNTS + chunk / WORKGROUP], place.total);
      atomicAdd(&counters[COUNTER_TOTAL], place.total);
    }
    // The sum only has to say whether there is much, so it stops well short of overflowing.
    let own_work = min(atomicLoad(&work), 1u << 18u);
    if (own_work > 0u && atomicLoad(&counters[COUNTER_WORK]) < (1u << 28u)) {
      atomicAdd(&counters[COUNTER_WORK], own_work);
    }
  }
}
