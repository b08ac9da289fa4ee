// The objects as the view last drew them, and after those the rows of `deforms`. They share a buffer, as a vertex shader
// has no binding to spare.
@group(1) @binding(2) var<storage> previous_rows: array<vec4u>;

const OBJECT_ROWS = OBJECT_WORDS / 4u;

// Without its colour, id and label.
fn previous_object(slot: u32) -> Object {
  let first = slot * OBJECT_ROWS;
  var object: Object;
  object.row_x = bitcast<vec4f>(previous_rows[first]);
  object.row_y = bitcast<vec4f>(previous_rows[first + 1u]);
  object.row_z = bitcast<vec4f>(previous_rows[first + 2u]);
  object.position_low = bitcast<vec3f>(previous_rows[first + 3u].xyz);
  object.layers = previous_rows[first + 4u].z;
  object.flags = previous_rows[first + 4u].w;
  object.world_and_displacement = previous_rows[first + 5u].z;
  object.pose = previous_rows[first + 5u].w;
  return object;
}

fn previous_pose_row(row: u32) -> vec4f {
  return bitcast<vec4f>(previous_rows[arrayLength(&objects) * OBJECT_ROWS + row]);
}

// Poses that do not fit the buffer are not kept, and one with other joints is of no use.
fn has_previous_pose(then: u32, now: u32) -> bool {
  return arrayLength(&objects) * OBJECT_ROWS + then < arrayLength(&previous_rows) && previous_pose_row(then).x == deforms[now].x;
}
