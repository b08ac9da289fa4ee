#options MOTION NORMALS TANGENTS

// Morph targets and skins. A pose, as pose_table.cpp writes it, is a row with its counts of joints and of morph targets
// in use, three rows for each joint, and a row with each of those targets' index and weight.
@group(1) @binding(4) var<storage> deforms: array<vec4f>;

fn pose_row(row: u32) -> vec4f {
#if MOTION
  if (is_earlier) {
    return previous_pose_row(row);
  }
#endif
  return deforms[row];
}

fn joint_at(row: u32) -> mat3x4f {
  return mat3x4f(pose_row(row), pose_row(row + 1u), pose_row(row + 2u));
}

// The inverse transpose times the determinant, which exists when a scale is 0 too.
fn cofactors_of(rows: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
}

// In the mesh's space.
struct Corner {
  position: vec3f,
  normal: vec3f,
  tangent: vec3f,
}

// `own` is the first row of this vertex's targets, and how many targets there are, above two bits for the rows of each.
fn morphed(rest: Corner, pose: u32, own: vec2u) -> Corner {
  let counts = vec2u(pose_row(pose).xy);
  let kinds = own.y & 3u;
  var corner = rest;
  for (var index = 0u; index < counts.y; index++) {
    let used = pose_row(pose + 1u + 3u * counts.x + index);
    if (u32(used.x) < (own.y >> 2u)) {
      let row = own.x + u32(used.x) * kinds;
      corner.position += deforms[row].xyz * used.y;
#if NORMALS
      corner.normal += deforms[row + min(1u, kinds - 1u)].xyz * select(0.0, used.y, kinds > 1u);
#endif
#if TANGENTS
      corner.tangent += deforms[row + kinds - 1u].xyz * select(0.0, used.y, kinds > 2u);
#endif
    }
  }
  return corner;
}

// The rows of the weighted sum of four joints. Most vertices have fewer, and skip the reads.
fn joint_sum(pose: u32, joints: vec4u, weights: vec4f) -> mat3x4f {
  let rows = pose + 1u + 3u * joints;
  var sum = joint_at(rows.x) * weights.x;
  if (weights.y > 0.0) {
    sum += joint_at(rows.y) * weights.y;
  }
  if (weights.z + weights.w > 0.0) {
    sum += joint_at(rows.z) * weights.z;
    sum += joint_at(rows.w) * weights.w;
  }
  return sum;
}

// A node with morph weights may have no skin, and a vertex no weights: both stay as they are.
fn skinned(rest: Corner, pose: u32, sum: mat3x4f, total_weight: f32) -> Corner {
  if (total_weight <= 0.0 || pose_row(pose).x == 0.0) {
    return rest;
  }
  let rows = mat3x3f(sum[0].xyz, sum[1].xyz, sum[2].xyz);
  return Corner(vec4f(rest.position, 1.0) * sum / total_weight, rest.normal * cofactors_of(rows), rest.tangent * rows);
}
