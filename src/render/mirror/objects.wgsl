#include appearance_table.hpp
#include object_rows.hpp

fn position_high(object: Object) -> vec3f {
  return vec3f(object.row_x.w, object.row_y.w, object.row_z.w);
}

fn basis_of(object: Object) -> mat3x3f {
  return transpose(mat3x3f(object.row_x.xyz, object.row_y.xyz, object.row_z.xyz));
}

fn displacement_of(object: Object) -> f32 {
  return f32(object.world_and_displacement % (1u << OBJECT_WORLD_SHIFT)) / OBJECT_DISPLACEMENT_STEPS;
}

fn scales_of(basis: mat3x3f) -> vec3f {
  return vec3f(length(basis[0]), length(basis[1]), length(basis[2]));
}

// A shape's bounds under an object's pose.
struct Box {
  center: vec3f,
  axes: mat3x3f,  // from the centre to the faces
}

fn box_of(object: Object, shape: Shape, position: vec3f) -> Box {
  let basis = basis_of(object);
  if ((shape.info & SHAPE_BILLBOARD) != 0u) {  // it may face any way
    let radius = length(scales_of(basis) * (abs(shape.center) + shape.extent));
    return Box(position, mat3x3f(radius, 0.0, 0.0, 0.0, radius, 0.0, 0.0, 0.0, radius));
  }
  let axes = mat3x3f(basis[0] * shape.extent.x, basis[1] * shape.extent.y, basis[2] * shape.extent.z);
  return Box(basis * shape.center + position, axes);
}

// Half the size of the axis-aligned box around it.
fn reach_of(box: Box) -> vec3f {
  return abs(box.axes[0]) + abs(box.axes[1]) + abs(box.axes[2]);
}

// Whether some of a box in eye space may lie on a plane's inner side.
fn reaches_past(box: Box, plane: vec4f) -> bool {
  let slack = 1e-5 * dot(abs(box.center), vec3f(1.0));
  return dot(plane.xyz, box.center) + plane.w + slack + 1.0001 * dot(abs(plane.xyz * box.axes), vec3f(1.0)) >= 0.0;
}

const HUGE = 1e30;
