// Which parts a camera draws.
// Phase 0 tests the frustum and, under occlusion culling, takes only what was visible in the last frame, and seeds.
// Phase 1 tests all that passed against the depth that those drew, and takes what is newly visible.
// With BLENDED it takes the sorted parts instead, in one phase, and their keys order them from far to near.
#options BLENDED PIECES
#include occlusion_test.wgsl

@group(0) @binding(2) var<storage> pyramid: array<f32>;

#if BLENDED
const TAKES_SORTED = true;
#else
const TAKES_SORTED = false;
#endif

struct CullResult {
  state: u32,
  draws: bool,
  counts_as_work: bool,  // in phase 0, a candidate; in phase 1, a hidden one
}

// A fiftieth of the picture's height or more, and either not in view in the last frame, or seen from elsewhere. After a
// cut, or in a first frame, these are all that can hide the rest.
fn is_seed(box: Box, before: u32) -> bool {
  let distance = length(box.center);
  return has_option(OPTION_SEEDS) && (before < STATE_OCCLUDED || 2.0 * frame.eye_travel > distance) &&
         50.0 * diameter_of(box) > frame.picture_height * pixel_size_at(distance);
}

fn cull_first(object: Object, shape: Shape, box: Box, before: u32) -> CullResult {
  let kept = before & (OBJECT_EPOCH_MASK | STATE_HAS_LEVEL | STATE_LEVEL_MASK);
  let cullable = (object.flags & OBJECT_NEVER_CULLED) == 0u && has_option(OPTION_CULLS);
  if (cullable && !in_frustum(box)) {
    return CullResult(kept | STATE_OUTSIDE, false, false);
  }
  let basis = basis_of(object);
  var level = 0u;
#if PIECES
  let may_coarsen = !has_option(OPTION_FULL_DETAIL);
#else
  let may_coarsen = may_use_levels(shape, box);
  if (is_too_small(basis, box) || is_too_far(shape, box)) {
    return CullResult(kept | STATE_TOO_SMALL, false, false);
  }
#endif
  if (may_coarsen && has_option(OPTION_CHOOSES_LEVELS) && (object.flags & OBJECT_PINNED) == 0u) {
    let current = select(-1, i32(before & STATE_LEVEL_MASK), (before & STATE_HAS_LEVEL) != 0u);
    level = select_level(level_measure(shape.info, basis, box), shape, current);
  }
  let state = (before & OBJECT_EPOCH_MASK) | STATE_HAS_LEVEL | level;
  if (level == 0u && uses_pieces(shape)) {
    return CullResult(state | STATE_LEFT_TO_PIECES | STATE_OUTSIDE, false, false);  // its pieces raise the outcome
  }
  if (!TAKES_SORTED && cullable && has_option(OPTION_OCCLUDES) && (before & STATE_WAS_VISIBLE) == 0u && !is_seed(box, before)) {
    return CullResult(state | STATE_OCCLUDED, false, true);
  }
  return CullResult(state | STATE_WAS_VISIBLE | STATE_DRAWN, true, true);
}

fn cull_second(object: Object, shape: Shape, box: Box, before: u32) -> CullResult {
  if ((object.flags & OBJECT_NEVER_CULLED) == 0u && is_occluded(box, (shape.info & SHAPE_THIN) != 0u)) {
    return CullResult(before & ~STATE_WAS_VISIBLE, false, true);
  }
  return CullResult((before & ~STATE_OUTCOME_MASK) | STATE_WAS_VISIBLE | STATE_DRAWN, before < STATE_DRAWN, false);
}

// As in sorted_list.cpp, which has 30 bits for it.
fn far_to_near(depth: f32) -> u32 {
  let bits = bitcast<u32>(depth);
  return ~select(bits | 0x80000000u, ~bits, bits >= 0x80000000u) >> 2u;
}

fn cull_object(slot: u32, object: Object, shape: Shape, state_index: u32, stored: u32) -> Candidate {
  let epoch = object.flags & OBJECT_EPOCH_MASK;
  let before = select(epoch, stored, (stored & OBJECT_EPOCH_MASK) == epoch);
  let box = box_in_eye_space(object, shape);
  var result: CullResult;
  if (has_option(OPTION_REPLAYS)) {
    result = CullResult(before, before >= STATE_DRAWN && (before & STATE_LEFT_TO_PIECES) == 0u, false);
  } else if (phase == 0u) {
    result = cull_first(object, shape, box, before);
  } else {
    result = cull_second(object, shape, box, before);
  }
  atomicStore(&states[state_index], result.state);
#if PIECES
  atomicMax(&states[slot], (atomicLoad(&states[slot]) & ~STATE_OUTCOME_MASK) | (result.state & STATE_OUTCOME_MASK));
#endif
  if (!result.draws && !result.counts_as_work) {
    return Candidate();
  }
  let level_index = min(result.state & STATE_LEVEL_MASK, (shape.info & SHAPE_LEVEL_COUNT_MASK) - 1u);
  let level = levels[shape.first_level + level_index];
  if (result.counts_as_work) {
    atomicAdd(&work, min(level.work, 1u << 20u));
  }
#if BLENDED
  let key = far_to_near(dot(frame.forward, box.center));
#else
  let key = (level.batch << lists.batch_shift) | (depth_bucket(box) << lists.record_bits) | level.record;
#endif
  let draws = result.draws && !draws_nothing(object, shape, box, level);
  return Candidate(draws, Item(key, slot, level.material | (level_index << ITEM_LEVEL_SHIFT)));
}

fn awaits_second_phase(state: u32) -> bool {
  return state >= STATE_OCCLUDED && (state & STATE_LEFT_TO_PIECES) == 0u;
}

#if PIECES
fn consider(index: u32) -> Candidate {
  if (index >= lists.piece_uses) {
    return Candidate();
  }
  let used = piece_uses[index];
  let state_index = lists.first_piece_state + index;
  let stored = atomicLoad(&states[state_index]);
  let object = objects[used.slot];
  if (used.slot == 0xffffffffu || !is_in_view(object) || (atomicLoad(&states[used.slot]) & STATE_LEFT_TO_PIECES) == 0u) {
    atomicStore(&states[state_index], 0u);
    return Candidate();
  }
  if (phase == 1u && !awaits_second_phase(stored)) {
    return Candidate();
  }
  return cull_object(used.slot, object, shapes[used.piece], state_index, stored);
}
#else
fn consider(slot: u32) -> Candidate {
  let stored = atomicLoad(&states[slot]);
  if (phase == 1u && !awaits_second_phase(stored)) {
    return Candidate();
  }
  let object = objects[slot];
  let shape = shapes[object.appearance];
  if (!is_in_view(object) || ((shape.info & SHAPE_SORTED) != 0u) != TAKES_SORTED) {
    atomicStore(&states[slot], 0u);
    return Candidate();
  }
  if ((shape.info & SHAPE_UNRESOLVED) != 0u) {
    atomicStore(&states[slot], (object.flags & OBJECT_EPOCH_MASK) | STATE_UNRESOLVED);
    return Candidate();
  }
  return cull_object(slot, object, shape, slot, stored);
}
#endif

#if BLENDED
// Once the items are in order, gives them the keys that their draws are made from.
@compute @workgroup_size(WORKGROUP)
fn name_records(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < atomicLoad(&counters[COUNTER_TOTAL])) {
    let item = items[id.x];
    let level = shapes[objects[item.slot].appearance].first_level + (item.material_and_level >> ITEM_LEVEL_SHIFT);
    items[id.x].key = (lists.only_batch << lists.batch_shift) | levels[level].record;
  }
}
#endif
