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

// A map cannot show an error under one texel, and the bias covers that much.
fn hidden_error(basis: mat3x3f, box: Box) -> f32 {
  let w_row = transpose(frame.clip_from_eye)[3];
  let nearest = dot(w_row, vec4f(box.center, 1.0)) - 0.5 * diameter_of(box) * length(w_row.xyz);
  return frame.texel * max(nearest, 0.0) / largest_scale(basis);
}

fn takes_part(object: Object) -> bool {
  return (object.layers & frame.layers) != 0u && (phase == 1u || (object.flags & OBJECT_CASTS_NO_SHADOWS) == 0u);
}

fn may_coarsen(object: Object, shape: Shape, box: Box) -> bool {
  return has_option(OPTION_CHOOSES_LEVELS) && (object.flags & OBJECT_PINNED) == 0u && may_use_levels(shape, box);
}

fn level_for_depth(object: Object, shape: Shape, box: Box, state_index: u32) -> u32 {
  if (!may_coarsen(object, shape, box)) {
    return 0u;
  }
  let basis = basis_of(object);
  let seen = camera_states[state_index];
  let is_known = (seen & STATE_HAS_LEVEL) != 0u && (seen & OBJECT_EPOCH_MASK) == (object.flags & OBJECT_EPOCH_MASK);
  let level = select_level(level_measure(shape.info, basis, box), shape, select(-1, i32(seen & STATE_LEVEL_MASK), is_known));
  if ((shape.info & (SHAPE_BY_DISTANCE | SHAPE_BY_SCREEN_SIZE)) != 0u) {
    return level;
  }
  return max(level, select_level(hidden_error(basis, box), shape, -1));
}

fn is_outside(object: Object, box: Box) -> bool {
  return has_option(OPTION_CULLS) && (object.flags & OBJECT_NEVER_CULLED) == 0u && !in_frustum(box);
}

fn candidate_at(slot: u32, object: Object, shape: Shape, box: Box, level_index: u32) -> Candidate {
  var level = levels[shape.first_level + level_index];
  if (level.shadow_record != 0xffffffffu && phase == 0u && may_coarsen(object, shape, box) && hidden_error(basis_of(object), box) > level.shadow_error) {
    level.record = level.shadow_record;
    level.radius = 0.0;
  }
  let key = ((view * lists.batch_ids + level.depth_batch) << lists.batch_shift) | level.record;
  let misses = phase == 0u && (object.flags & OBJECT_NEVER_CULLED) == 0u && misses_all_samples(box, basis_of(object), level.radius);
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
