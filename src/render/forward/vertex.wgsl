#options COLORS COMPUTE COUNTS_SOLIDS CUSTOM0 CUSTOM1 DATA DEPTH_ALONE DISPLACES LAMP_SHADOWS MASK_MAP MIRRORED MORPHS MOTION
#options NORMALS OBJECT_EFFECTS OWN_SURFACE POSITION PULLED SHOW_BATCH SHOW_LEVEL SKIN SKIN1 SPRITE SUN_SHADOWS
#options CORNER_NORMAL DITHERED EACH_SAMPLE LIGHT_LAYERS SURFACE_TARGET TANGENTS UV0 UV1 VOLUME
#include frame.wgsl
#include objects.wgsl
#include lists.hpp
#include material.wgsl
#include user_types.wgsl
#include deform.wgsl
#include per_object.wgsl
#if MOTION
#include previous_frame.wgsl
#endif

@group(1) @binding(0) var<storage> objects: array<Object>;

struct Vertex {
  @location(0) item: vec3u,  // key, slot, and material with level
  @location(1) position: vec3f,
#if NORMALS
  @location(2) normal: vec2f,
#endif
#if TANGENTS
  @location(3) tangent: vec4f,
#endif
#if UV0
  @location(4) uv0: vec2f,
#endif
#if UV1
  @location(5) uv1: vec2f,
#endif
#if COLORS
  @location(6) color: vec4f,
#endif
#if CUSTOM0
  @location(7) custom0: vec4f,
#endif
#if CUSTOM1
  @location(8) custom1: vec4f,
#endif
#if SKIN
  @location(9) joints0: vec4u,
  @location(10) weights0: vec4f,
#endif
#if SKIN1
  @location(11) joints1: vec4u,
  @location(12) weights1: vec4f,
#endif
#if MORPHS
  @location(13) morphs: vec2u,
#endif
}

// For what a mask can depend on. The first runs the fragment shader for each sample, and so smooths the cut.
#if EACH_SAMPLE
#define FOR_MASKS @interpolate(perspective, sample)
#else
#define FOR_MASKS @interpolate(perspective)
#endif

struct Varyings {
  @builtin(position) @invariant clip: vec4f,
#if !DEPTH_ALONE
  // The first also holds four flags. The last has a byte of seed for `mask_at`, below one corner's normal.
#if MASK_MAP CORNER_NORMAL
  @location(0) @interpolate(flat) material_and_color: vec4u,
#else
  @location(0) @interpolate(flat) material_and_color: vec3u,
#endif
#endif
#if POSITION
  @location(1) position: vec3f,
#endif
#if NORMALS
  @location(2) normal: vec3f,
#endif
#if TANGENTS
  @location(3) tangent: vec4f,
#endif
#if UV0
  @location(4) FOR_MASKS uv0: vec2f,
#endif
#if UV1
  @location(5) FOR_MASKS uv1: vec2f,
#endif
#if COLORS
  @location(6) FOR_MASKS color: vec4f,
#endif
#if CUSTOM0
  @location(7) FOR_MASKS custom0: vec4f,
#endif
#if CUSTOM1
  @location(8) FOR_MASKS custom1: vec4f,
#endif
#if DATA DITHERED SHOW_LEVEL SHOW_BATCH OWN_SURFACE
  @location(9) @interpolate(flat) identity: vec2u,
#endif
#if OWN_SURFACE
  @location(10) FOR_MASKS local_position: vec3f,
  @location(13) @interpolate(flat) custom: vec4f,
#endif
#if OBJECT_EFFECTS
  @location(14) flash_and_dissolve: vec2f,  // the second is above 0 where the surface is gone
#endif
#if MOTION
  @location(11) previous_clip: vec3f,  // x, y and w
#endif
#if LIGHT_LAYERS
  @location(15) @interpolate(flat) object_layers: u32,
#endif
#if VOLUME
  @location(12) @interpolate(flat) scale: f32,
#endif
}

const MATERIAL_MASK = LEVEL_FLAG_FLAT - 1u;
const FLAGS_SHIFT = 25u;

#if MIRRORED
const HANDEDNESS = -1.0;
#else
const HANDEDNESS = 1.0;
#endif

fn in_eye_space(object: Object, local: vec3f) -> vec3f {
  let rows = mat3x3f(object.row_x.xyz, object.row_y.xyz, object.row_z.xyz);
  return local * rows + eye_from_world(position_high(object), object.position_low);
}

// The attributes that a user's functions see, with defaults for those that the mesh lacks.
struct Attributes {
  uv0: vec2f,
  uv1: vec2f,
  color: vec4f,
  custom0: vec4f,
  custom1: vec4f,
}

fn attributes_of(in: Varyings) -> Attributes {
  var attributes = Attributes(vec2f(0.0), vec2f(0.0), vec4f(1.0), vec4f(0.0), vec4f(0.0));
#if UV0
  attributes.uv0 = in.uv0;
#endif
#if UV1
  attributes.uv1 = in.uv1;
#endif
#if COLORS
  attributes.color = saturate(in.color);  // MSAA extrapolates past a triangle's edge
#endif
#if CUSTOM0
  attributes.custom0 = in.custom0;
#endif
#if CUSTOM1
  attributes.custom1 = in.custom1;
#endif
  return attributes;
}

// The inverse of pack_normal in vertex_format.cpp.
fn unfolded_normal(point: vec2f) -> vec3f {
  let z = 1.0 - abs(point.x) - abs(point.y);
  let normal = normalize(vec3f(point + sign(point) * min(z, 0.0), z));
  return select(normal, vec3f(0.0), point.x + point.y < -1.99998);
}

fn posed(in: Vertex, pose: u32) -> Corner {
  var corner = Corner(in.position, vec3f(0.0), vec3f(0.0));
#if NORMALS
  corner.normal = unfolded_normal(in.normal);
#endif
#if TANGENTS
  corner.tangent = in.tangent.xyz;
#endif
#if MORPHS
  corner = morphed(corner, pose, in.morphs);
#endif
#if SKIN
  var sum = joint_sum(pose, in.joints0, in.weights0);
  var weights = in.weights0;
#if SKIN1
  sum += joint_sum(pose, in.joints1, in.weights1);
  weights += in.weights1;
#endif
  corner = skinned(corner, pose, sum, dot(weights, vec4f(1.0)));
#endif
  return corner;
}

fn displaced(rest: Corner, item: vec3u, object: Object, given: Attributes) -> Corner {
  var corner = rest;
#if DISPLACES
  if (displacement_of(object) > 0.0) {
    material = materials[item.z & MATERIAL_MASK];
    let moved = displace(VertexInput(rest.position, rest.normal, given.uv0, given.uv1, given.color, given.custom0, given.custom1,
                                     in_eye_space(object, rest.position) + frame.origin_high, shader_parameters(), custom_of(item.y),
                                     select(frame.time, frame.previous_time, is_earlier), objects[item.y].id, objects[item.y].label));
    // Bounds have room for the stated distance and no more.
    let kept = min(1.0, material.max_displacement / max(length(moved.offset), 1e-20));
    corner.position += moved.offset * (kept * displacement_of(object));
    if (any(moved.normal != vec3f(0.0))) {
      corner.normal = mix(rest.normal, unit(moved.normal), displacement_of(object));
    }
  }
#endif
  return corner;
}

#if MOTION
// In eye space. An object that is new has not moved.
fn previous_position(in: Vertex, object: Object, given: Attributes, position: vec3f) -> vec3f {
  let previous = as_drawn(previous_object(in.item.y));
#if SKIN MORPHS
  is_earlier = has_previous_pose(previous.pose, object.pose);
#endif
  var corner = posed(in, select(object.pose, previous.pose, is_earlier));
  is_earlier = true;
  corner = displaced(corner, in.item, previous, given);
  is_earlier = false;
  let existed = previous.layers != 0u && (previous.flags & OBJECT_EPOCH_MASK) == (object.flags & OBJECT_EPOCH_MASK);
  return select(position, in_eye_space(previous, corner.position), existed);
}
#endif

#if PULLED
#include pull.wgsl

@vertex
fn vertex(@location(0) item: vec3u, @location(1) start: vec2u, @builtin(vertex_index) corner: u32) -> Varyings {
  return varyings_of(pulled(item, start, corner));
}
#endif
#if PULLED COMPUTE
#else
@vertex
fn vertex(in: Vertex) -> Varyings {
  return varyings_of(in);
}
#endif

fn varyings_of(in: Vertex) -> Varyings {
  let object = as_drawn(objects[in.item.y]);
  let x = object.row_x.xyz;
  let y = object.row_y.xyz;
  let z = object.row_z.xyz;
  var out: Varyings;
#if UV0
  out.uv0 = in.uv0;
#if OBJECT_EFFECTS
  out.uv0 += custom_of(in.item.y).zw;
#endif
#if SPRITE
  out.uv0 = in_current_cell(out.uv0, extras[in.item.y]);
#endif
#endif
#if UV1
  out.uv1 = in.uv1;
#endif
#if COLORS
  out.color = in.color;
#endif
#if CUSTOM0
  out.custom0 = in.custom0;
#endif
#if CUSTOM1
  out.custom1 = in.custom1;
#endif
  var corner = posed(in, object.pose);
#if OBJECT_EFFECTS
  out.flash_and_dissolve = flash_and_dissolve(custom_of(in.item.y), corner.position.y, appearances[object.appearance]);
#endif
  corner = displaced(corner, in.item, object, attributes_of(out));
  let position = in_eye_space(object, corner.position);
  out.clip = frame.clip_from_eye * vec4f(position, 1.0);
#if !DEPTH_ALONE
#if MASK_MAP
  let seed = dot(bitcast<vec3u>(in.position) ^ (bitcast<vec3u>(in.position) >> vec3u(15u)), vec3u(0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu));
  out.material_and_color = vec4u(in.item.z % (1u << ITEM_LEVEL_SHIFT), object.color, (seed + object.id * 0x9e3779b9u) >> 24u);
#else
  out.material_and_color.x = in.item.z % (1u << ITEM_LEVEL_SHIFT);
  out.material_and_color.y = object.color.x;
  out.material_and_color.z = object.color.y;
#endif
#endif
#if SUN_SHADOWS LAMP_SHADOWS SURFACE_TARGET COUNTS_SOLIDS
  out.material_and_color.x |= (object.flags & (OBJECT_RECEIVES_NO_SHADOWS | OBJECT_SELECTED)) << FLAGS_SHIFT;
#endif
#if COUNTS_SOLIDS
  // Faces past the far plane count too. A constant z still clips what is behind the eye.
  out.clip.z = 0.5 * (frame.clip_from_eye * vec4f(eye_point(vec2f(0.0), 1.0), 1.0)).w;
  out.material_and_color.x |= select(0u, 0x80000000u, dot(x, cross(y, z)) < 0.0);
#endif
#if POSITION
  out.position = position;
#endif
#if NORMALS
  out.normal = HANDEDNESS * unit(corner.normal * cofactors_of(mat3x3f(x, y, z)));
#endif
#if CORNER_NORMAL
  out.material_and_color.w |= pack4x8snorm(vec4f(0.0, out.normal));
#endif
#if TANGENTS
  out.tangent = vec4f(unit(corner.tangent * mat3x3f(x, y, z)), HANDEDNESS * in.tangent.w);
#endif
#if DATA DITHERED OWN_SURFACE
  out.identity = vec2u(object.id, object.label);
#endif
#if SHOW_LEVEL SHOW_BATCH
  out.identity = vec2u(in.item.x >> frame.batch_shift, in.item.z >> ITEM_LEVEL_SHIFT);
#endif
#if OWN_SURFACE
  out.local_position = in.position;
  out.custom = custom_of(in.item.y);
#endif
#if MOTION
  out.previous_clip = (frame.previous_clip_from_eye * vec4f(previous_position(in, object, attributes_of(out), position), 1.0)).xyw;
#endif
#if LIGHT_LAYERS
  out.object_layers = object.layers;
#endif
#if VOLUME
  out.scale = sqrt((dot(x, x) + dot(y, y) + dot(z, z)) / 3.0);
#endif
  return out;
}
