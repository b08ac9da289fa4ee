// Decides which objects each view of an atlas draws, and at which level; with CASTERS, each of its shadow maps.
// A workgroup's y is a view, and its x a run of that view's members. It keeps no history, and tests no occlusion.
#options CASTERS PIECES
#include cull_rules.wgsl

@group(1) @binding(6) var<storage> chunk_bounds: array<ChunkBounds>;
@group(1) @binding(7) var<storage> members: array<PieceUse>;
#if PIECES
@group(1) @binding(8) var<storage> pieces: array<Shape>;
#endif

const NONE = 0xffffffffu;

fn level_of(object: Object, shape: Shape, box: Box) -> u32 {
#if CASTERS
  return caster_level(object, shape, box, -1);
#else
  if (!may_coarsen(object, shape, box)) {
    return 0u;
  }
  return select_level(level_measure(shape.info, basis_of(object), box), shape, -1);
#endif
}

fn consider(index: u32) -> Candidate {
  let listed = frame.members;
  if (index >= listed.y + listed.w) {
    return Candidate();
  }
  let member = members[select(listed.x + index, listed.z + index - listed.y, index >= listed.y)];
  if (has_option(OPTION_CULLS) && !may_be_seen(chunk_bounds[member.slot / WORKGROUP])) {
    return Candidate();
  }
  let object = objects[member.slot];
  var shape = shapes[object.appearance];
  var box = box_in_eye_space(object, shape);
  if (!is_in_view(object) || (shape.info & SHAPE_UNRESOLVED) != 0u || is_outside(object, box) ||
      is_too_small(basis_of(object), box) || is_too_far(shape, box)) {
    return Candidate();
  }
  var level_index = level_of(object, shape, box);
  if ((level_index == 0u && uses_pieces(shape)) != (member.piece != NONE)) {
    return Candidate();
  }
#if PIECES
  if (member.piece != NONE) {
    shape = pieces[member.piece];
    box = box_in_eye_space(object, shape);
    if (is_outside(object, box)) {
      return Candidate();
    }
    level_index = level_of(object, shape, box);
  }
#endif
#if CASTERS
  let level = in_shadow_map(levels[shape.first_level + level_index], object, shape, box);
  let draws = casts_into_map(object) && level.depth_batch != NONE;
  let key = level.depth_batch << lists.batch_shift;
#else
  let level = levels[shape.first_level + level_index];
  let draws = true;
  let key = (level.batch << lists.batch_shift) | (depth_bucket(box) << lists.record_bits);
#endif
  let item = Item(key | level.record, member.slot | (view << ITEM_VIEW_SHIFT), level.material | ((view >> (32u - ITEM_VIEW_SHIFT)) << ITEM_LEVEL_SHIFT));
  return Candidate(draws && !draws_nothing(object, shape, box, level), item);
}

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
  view = group.y;
  clear_votes(lane);
  list_candidate(group.y * groups.x + group.x, lane, consider(group.x * WORKGROUP + lane));
}
