#options PIECES

// Which parts a depth pass draws: in phase 0 the casters of a shadow map, and in phase 1 the solids that a section plane
// cuts. They take the level that the camera sees them at, so that nothing shadows itself with another shape.
@group(2) @binding(1) var<storage> camera_states: array<u32>;

fn own_state(slot: u32) -> u32 {
  return view * lists.first_piece_state + slot;
}

fn straddles_a_section(box: Box) -> bool {
  var straddles = false;
  for (var index = 0u; index < frame.section_count; index++) {
    let plane = frame.sections[index];
    straddles = straddles || abs(dot(plane, vec4f(box.center, 1.0))) <= dot(abs(plane.xyz * box.axes), vec3f(1.0));
  }
  return straddles;
}

fn takes_part(object: Object) -> bool {
  return is_in_view(object) && (phase == 1u || casts_into_map(object));
}

fn level_for_depth(object: Object, shape: Shape, box: Box, state_index: u32) -> u32 {
  let seen = camera_states[state_index];
  let is_known = (seen & STATE_HAS_LEVEL) != 0u && (seen & OBJECT_EPOCH_MASK) == (object.flags & OBJECT_EPOCH_MASK);
  return caster_level(object, shape, box, select(-1, i32(seen & STATE_LEVEL_MASK), is_known));
}

fn candidate_at(slot: u32, object: Object, shape: Shape, box: Box, level_index: u32) -> Candidate {
  var level = levels[shape.first_level + level_index];
  if (phase == 0u) {
    level = in_shadow_map(level, object, shape, box);
  }
  let key = ((view * lists.batch_ids + level.depth_batch) << lists.batch_shift) | level.record;
  let misses = phase == 0u && draws_nothing(object, shape, box, level);
  return Candidate(level.depth_batch != 0xffffffffu && !misses, Item(key, slot, level.material));
}

#if PIECES
fn consider(index: u32) -> Candidate {
  if (index >= lists.piece_uses || piece_uses[index].slot == 0xffffffffu) {
    return Candidate();
  }
  let used = piece_uses[index];
  let object = objects[used.slot];
  let shape = shapes[used.piece];
  let box = box_in_eye_space(object, shape);
  if (!takes_part(object) || atomicLoad(&states[own_state(used.slot)]) != STATE_LEFT_TO_PIECES || is_outside(object, box)) {
    return Candidate();
  }
  return candidate_at(used.slot, object, shape, box, level_for_depth(object, shape, box, lists.first_piece_state + index));
}
#else
fn consider(slot: u32) -> Candidate {
  let object = objects[slot];
  let shape = shapes[object.appearance];
  if (!takes_part(object) || (shape.info & SHAPE_CASTS) == 0u) {
    return Candidate();
  }
  if ((shape.info & SHAPE_IN_PIECES) != 0u) {
    atomicStore(&states[own_state(slot)], 0u);
  }
  let box = box_in_eye_space(object, shape);
  if (is_outside(object, box) || is_too_small(basis_of(object), box) || is_too_far(shape, box) ||
      (phase == 1u && ((shape.info & SHAPE_CLOSED) == 0u || !straddles_a_section(box)))) {
    return Candidate();
  }
  let level = level_for_depth(object, shape, box, slot);
  if (level == 0u && uses_pieces(shape)) {
    atomicStore(&states[own_state(slot)], STATE_LEFT_TO_PIECES);
    return Candidate();
  }
  return candidate_at(slot, object, shape, box, level);
}
#endif
