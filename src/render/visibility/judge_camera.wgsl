// Which parts a camera draws.
// Phase 0 tests the frustum and, under occlusion culling, takes only what was visible in the last frame, and seeds.
// Phase 1 tests all that passed against the depth that those drew, and takes what is newly visible.
#include occlusion_test.wgsl

@group(0) @binding(2) var<storage> pyramid: array<f32>;

struct Verdict {
  state: u32,
  draws: bool,
  counts_as_work: bool,  // in phase 0, a candidate; in phase 1, a hidden one
}

// A fiftieth of the picture's height or more, and either not in view in the last frame, or seen from elsewhere. After a
// cut, or in a first frame, these are all that can hide the rest.
fn is_seed(box: Box, before: u32) -> bool {
  let distance = length(box.center);
  return has_option(SEEDS) && (before < IS_OCCLUDED || 2.0 * frame.eye_travel > distance) &&
         50.0 * diameter_of(box) > frame.picture_height * pixel_size_at(distance);
}

fn judge_first(object: Object, shape: Shape, box: Box, before: u32) -> Verdict {
  let kept = before & (EPOCH_MASK | HAS_LEVEL | LEVEL_MASK);
  let cullable = (object.flags & NEVER_CULLED) == 0u && has_option(CULLS);
  if (cullable && !in_frustum(box)) {
    return Verdict(kept | IS_OUTSIDE, false, false);
  }
  let basis = basis_of(object);
  var level = 0u;
#if PIECES
  let may_coarsen = !has_option(FULL_DETAIL);
#else
  let may_coarsen = may_use_levels(shape, box);
  if (is_too_small(basis, box) || is_too_far(shape, box)) {
    return Verdict(kept | IS_TOO_SMALL, false, false);
  }
#endif
  if (may_coarsen && has_option(CHOOSES_LEVELS) && (object.flags & PINNED) == 0u) {
    let current = select(-1, i32(before & LEVEL_MASK), (before & HAS_LEVEL) != 0u);
    level = select_level(level_measure(shape.info, basis, box), shape, current);
  }
  let state = (before & EPOCH_MASK) | HAS_LEVEL | level;
  if (level == 0u && uses_pieces(shape)) {
    return Verdict(state | LEFT_TO_PIECES | IS_OUTSIDE, false, false);  // its pieces raise the outcome
  }
  if (cullable && has_option(OCCLUDES) && (before & WAS_VISIBLE) == 0u && !is_seed(box, before)) {
    return Verdict(state | IS_OCCLUDED, false, true);
  }
  return Verdict(state | WAS_VISIBLE | IS_DRAWN, true, true);
}

fn judge_second(object: Object, shape: Shape, box: Box, before: u32) -> Verdict {
  if ((object.flags & NEVER_CULLED) == 0u && is_occluded(box, (shape.info & THIN) != 0u)) {
    return Verdict(before & ~WAS_VISIBLE, false, true);
  }
  return Verdict((before & ~OUTCOME_MASK) | WAS_VISIBLE | IS_DRAWN, before < IS_DRAWN, false);
}

// Near to far by the box's far side, so that a ground or a room draws after what stands in it.
fn depth_bucket(box: Box) -> u32 {
  let depth = dot(frame.forward, box.center) + 0.5 * diameter_of(box) - frame.near_depth;
  let octaves = log2(1.0 + max(depth, 0.0) * frame.depth_scale);
  return min(u32(octaves / 18.0 * f32(lists.depth_buckets)), lists.depth_buckets - 1u);
}

fn judge(slot: u32, object: Object, shape: Shape, state_index: u32, stored: u32) -> Candidate {
  let epoch = object.flags & EPOCH_MASK;
  let before = select(epoch, stored, (stored & EPOCH_MASK) == epoch);
  let box = box_in_eye_space(object, shape);
  var verdict: Verdict;
  if (has_option(REPLAYS)) {
    verdict = Verdict(before, before >= IS_DRAWN && (before & LEFT_TO_PIECES) == 0u, false);
  } else if (phase == 0u) {
    verdict = judge_first(object, shape, box, before);
  } else {
    verdict = judge_second(object, shape, box, before);
  }
  atomicStore(&states[state_index], verdict.state);
#if PIECES
  atomicMax(&states[slot], (atomicLoad(&states[slot]) & ~OUTCOME_MASK) | (verdict.state & OUTCOME_MASK));
#endif
  if (!verdict.draws && !verdict.counts_as_work) {
    return Candidate();
  }
  let level_index = min(verdict.state & LEVEL_MASK, (shape.info & LEVEL_COUNT_MASK) - 1u);
  let level = levels[shape.first_level + level_index];
  if (verdict.counts_as_work) {
    atomicAdd(&work, min(level.work, 1u << 20u));
  }
  let key = (level.batch << lists.batch_shift) | (depth_bucket(box) << lists.record_bits) | level.record;
  return Candidate(verdict.draws, Item(key, slot, level.material | (level_index << 28u)));
}

fn awaits_second_phase(state: u32) -> bool {
  return state >= IS_OCCLUDED && (state & LEFT_TO_PIECES) == 0u;
}

#if PIECES
fn consider(index: u32) -> Candidate {
  if (index >= lists.piece_uses || piece_uses[index].slot == 0xffffffffu) {
    return Candidate();
  }
  let used = piece_uses[index];
  let state_index = lists.first_piece_state + index;
  let stored = atomicLoad(&states[state_index]);
  let object = objects[used.slot];
  if ((object.layers & frame.layers) == 0u || (atomicLoad(&states[used.slot]) & LEFT_TO_PIECES) == 0u) {
    atomicStore(&states[state_index], 0u);
    return Candidate();
  }
  if (phase == 1u && !awaits_second_phase(stored)) {
    return Candidate();
  }
  return judge(used.slot, object, shapes[used.piece], state_index, stored);
}
#else
fn consider(slot: u32) -> Candidate {
  let stored = atomicLoad(&states[slot]);
  if (phase == 1u && !awaits_second_phase(stored)) {
    return Candidate();
  }
  let object = objects[slot];
  let shape = shapes[object.appearance];
  if ((object.layers & frame.layers) == 0u || (shape.info & ON_CPU) != 0u) {
    atomicStore(&states[slot], 0u);
    return Candidate();
  }
  if ((shape.info & UNRESOLVED) != 0u) {
    atomicStore(&states[slot], (object.flags & EPOCH_MASK) | IS_UNRESOLVED);
    return Candidate();
  }
  return judge(slot, object, shape, slot, stored);
}
#endif
