// What the GPU holds for each slot. changes.wgsl writes it, and object_pages.hpp knows its size.
struct Object {
  // The rows of world_from_local, whose last column lacks `position_low`.
  row_x: vec4f,
  row_y: vec4f,
  row_z: vec4f,
  position_low: vec3f,
  appearance: u32,
  color: vec2u,  // four halves
  layers: u32,   // 0 for a slot that is free, hidden, or has no part
  flags: u32,
  id: u32,
  label: u32,
  displacement: f32,
  pose: u32,  // its first row in deform.wgsl
}

// What few scenes use. All zeros is the default.
struct Extra {
  custom_change: vec4f,
  cells: vec4u,   // a sheet's columns and rows, the first frame, and how many, with two flags
  timing: vec4f,  // the rate, the cells passed at the clock's epoch, and the scroll
  scrolled: vec2f,  // at that epoch
}

const NEVER_CULLED = 1u;
const PINNED = 2u;
const CASTS_NO_SHADOWS = 4u;
const RECEIVES_NO_SHADOWS = 8u;
const SELECTED = 16u;
const EPOCH_MASK = 0x0fffff00u;  // tells an object from the slot's earlier ones

fn position_high(object: Object) -> vec3f {
  return vec3f(object.row_x.w, object.row_y.w, object.row_z.w);
}

fn basis_of(object: Object) -> mat3x3f {
  return transpose(mat3x3f(object.row_x.xyz, object.row_y.xyz, object.row_z.xyz));
}

fn scales_of(basis: mat3x3f) -> vec3f {
  return vec3f(length(basis[0]), length(basis[1]), length(basis[2]));
}

// GpuShape in appearance_table.hpp: the bounds and levels of an appearance, or of a piece of its mesh.
struct Shape {
  center: vec3f,
  first_level: u32,
  extent: vec3f,
  info: u32,
}

const LEVEL_COUNT_MASK = 0x1fu;
const BY_DISTANCE = 0x20u;
const BY_SCREEN_SIZE = 0x40u;
const ON_CPU = 0x80u;
const UNRESOLVED = 0x100u;
const IN_PIECES = 0x200u;
const THIN = 0x400u;
const COOKED = 0x800u;
const CASTS = 0x1000u;
const CLOSED = 0x2000u;
const BILLBOARD = 0x4000u;
const HAS_DRAW_DISTANCE = 0x8000u;
const HYSTERESIS_SHIFT = 16u;
const HYSTERESIS_STEPS = 32768.0;

// GpuLevel in appearance_table.hpp.
struct Level {
  limit: f32,
  record: u32,
  batch: u32,
  material: u32,
  work: u32,
  draw_room: u32,
  depth_batch: u32,
  depth_draw_room: u32,
}

// A shape's bounds under an object's pose.
struct Box {
  center: vec3f,
  axes: mat3x3f,  // from the centre to the faces
}

fn box_of(object: Object, shape: Shape, position: vec3f) -> Box {
  let basis = basis_of(object);
  if ((shape.info & BILLBOARD) != 0u) {  // it may face any way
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

// In world space. Empty if low > high.
struct ChunkBounds {
  low: vec3f,
  high: vec3f,
}

const HUGE = 1e30;
