// level_choice.cpp does the same on the CPU, and the tests hold the two together.

fn pixel_size_at(distance: f32) -> f32 {
  return frame.pixel_size.x * distance + frame.pixel_size.y;
}

fn diameter_of(box: Box) -> f32 {
  return 2.0 * length(scales_of(box.axes));
}

fn largest_scale(basis: mat3x3f) -> f32 {
  return max(max(length(basis[0]), length(basis[1])), max(length(basis[2]), 1e-20));
}

fn gap_to(box: Box) -> f32 {
  return length(max(abs(box.center - frame.level_point) - reach_of(box), vec3f(0.0)));
}

fn is_too_small(basis: mat3x3f, box: Box) -> bool {
  let axes_left = u32(any(basis[0] != vec3f(0.0))) + u32(any(basis[1] != vec3f(0.0))) + u32(any(basis[2] != vec3f(0.0)));
  return axes_left < 2u || diameter_of(box) < frame.min_pixels * pixel_size_at(gap_to(box));
}

fn is_too_far(shape: Shape, box: Box) -> bool {
  return (shape.info & SHAPE_HAS_DRAW_DISTANCE) != 0u &&
         length(box.center - frame.level_point) > levels[shape.first_level + (shape.info & SHAPE_LEVEL_COUNT_MASK) - 1u].limit;
}

// What a shape's limits are compared with. It rises with distance.
fn level_measure(info: u32, basis: mat3x3f, box: Box) -> f32 {
  let distance = length(box.center - frame.level_point);
  if ((info & SHAPE_BY_DISTANCE) != 0u) {
    return frame.level_bias * distance;
  }
  if ((info & SHAPE_BY_SCREEN_SIZE) != 0u) {
    return frame.level_bias * pixel_size_at(distance) * frame.picture_height / max(diameter_of(box), 1e-20);
  }
  // The error that the view tolerates, in the mesh's units; less the hysteresis, so that it holds inside the band too.
  return frame.level_bias * frame.level_error * (1.0 - frame.hysteresis) * pixel_size_at(gap_to(box)) / largest_scale(basis);
}

// Whether it is so small in the picture that drawing all its triangles would be a waste.
fn is_speck(shape: Shape, box: Box) -> bool {
  let pixels = min(64.0, sqrt(f32(levels[shape.first_level].work) / 16.0));
  return diameter_of(box) < pixels * pixel_size_at(gap_to(box));
}

fn may_use_levels(shape: Shape, box: Box) -> bool {
  if ((shape.info & (SHAPE_BY_DISTANCE | SHAPE_BY_SCREEN_SIZE)) != 0u) {
    return true;
  }
  return !has_option(OPTION_FULL_DETAIL) && (!has_option(OPTION_CAPTURES) || (shape.info & SHAPE_COOKED) != 0u || is_speck(shape, box));
}

fn uses_pieces(shape: Shape) -> bool {
  return (shape.info & SHAPE_IN_PIECES) != 0u && !has_option(OPTION_CAPTURES);
}

fn select_level(measure: f32, shape: Shape, current: i32) -> u32 {
  let own = shape.info >> SHAPE_HYSTERESIS_SHIFT;
  let hysteresis = select((f32(own) - 1.0) / SHAPE_HYSTERESIS_STEPS, frame.hysteresis, own == 0u);
  var level = 0u;
  for (var index = 0u; index + 1u < (shape.info & SHAPE_LEVEL_COUNT_MASK); index++) {
    let band = select(select(-hysteresis, hysteresis, i32(index) >= current), 0.0, current < 0);
    level += u32(measure > levels[shape.first_level + index].limit * (1.0 + band));
  }
  return level;
}
