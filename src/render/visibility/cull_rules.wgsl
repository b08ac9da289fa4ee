// What the kernels that cull have in common.
#include frustum.wgsl
#include lists.wgsl
#include level_choice.wgsl
#include special_slots.hpp
#include specks.wgsl

@group(1) @binding(2) var<storage, read_write> items: array<Item>;
@group(1) @binding(3) var<storage> objects: array<Object>;
@group(1) @binding(4) var<storage> levels: array<Level>;
@group(1) @binding(5) var<storage> shapes: array<Shape>;

fn is_in_view(object: Object) -> bool {
  let world = object.world_and_displacement >> OBJECT_WORLD_SHIFT;
  return (object.layers & frame.layers) != 0u && (world == 0u || world == frame.world);
}

fn casts_into_map(object: Object) -> bool {
  return (object.flags & OBJECT_CASTS_NO_SHADOWS) == 0u && (object.layers & frame.light_layers) != 0u;
}

struct Candidate {
  draws: bool,
  item: Item,
}

fn box_in_eye_space(object: Object, shape: Shape) -> Box {
  return box_of(object, shape, eye_from_world(position_high(object), object.position_low));
}

fn is_outside(object: Object, box: Box) -> bool {
  return has_option(OPTION_CULLS) && (object.flags & OBJECT_NEVER_CULLED) == 0u && !in_frustum(box);
}

fn draws_nothing(object: Object, shape: Shape, box: Box, level: Level) -> bool {
  let may_miss = (shape.info & SHAPE_THIN) == 0u && (object.flags & OBJECT_NEVER_CULLED) == 0u;
  return may_miss && misses_all_samples(box, basis_of(object), level.radius);
}

// Near to far by the box's far side, so that a ground or a room draws after what stands in it.
fn depth_bucket(box: Box) -> u32 {
  let depth = dot(frame.forward, box.center) + 0.5 * diameter_of(box) - frame.near_depth;
  let octaves = log2(1.0 + max(depth, 0.0) * frame.depth_scale);
  return min(u32(octaves / 18.0 * f32(lists.depth_buckets)), lists.depth_buckets - 1u);
}

// A map cannot show an error under one texel, and the bias covers that much.
fn hidden_error(basis: mat3x3f, box: Box) -> f32 {
  let w_row = transpose(frame.clip_from_eye)[3];
  let nearest = dot(w_row, vec4f(box.center, 1.0)) - 0.5 * diameter_of(box) * length(w_row.xyz);
  return frame.texel * max(nearest, 0.0) / largest_scale(basis);
}

fn may_coarsen(object: Object, shape: Shape, box: Box) -> bool {
  return has_option(OPTION_CHOOSES_LEVELS) && (object.flags & OBJECT_PINNED) == 0u && may_use_levels(shape, box);
}

// The level that the camera sees, or a coarser one that the map cannot tell from it.
fn caster_level(object: Object, shape: Shape, box: Box, current: i32) -> u32 {
  if (!may_coarsen(object, shape, box)) {
    return 0u;
  }
  let basis = basis_of(object);
  let level = select_level(level_measure(shape.info, basis, box), shape, current);
  if ((shape.info & (SHAPE_BY_DISTANCE | SHAPE_BY_SCREEN_SIZE)) != 0u) {
    return level;
  }
  return max(level, select_level(hidden_error(basis, box), shape, -1));
}

fn in_shadow_map(given: Level, object: Object, shape: Shape, box: Box) -> Level {
  var level = given;
  if (level.shadow_record != 0xffffffffu && may_coarsen(object, shape, box) && hidden_error(basis_of(object), box) > level.shadow_error) {
    level.record = level.shadow_record;
    level.radius = 0.0;
  }
  return level;
}

// Writes a workgroup's items, in order, to the start of its own part of `items`. The votes are clear.
fn list_candidate(chunk: u32, lane: u32, candidate: Candidate) {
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
  }
}
