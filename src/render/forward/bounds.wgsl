// The twelve edges of each item's box.
#include frame.wgsl
#include objects.wgsl
#include outputs.wgsl

@group(1) @binding(0) var<storage> objects: array<Object>;
@group(1) @binding(1) var<storage> appearances: array<Shape>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) item: vec3u) -> @builtin(position) vec4f {
  let object = objects[item.y];
  let box = box_of(object, appearances[object.appearance], eye_from_world(position_high(object), object.position_low));
  let along = index / 8u;
  let signs = vec3f((vec3u(index) >> ((vec3u(3u, 4u, 5u) - along) % 3u)) & vec3u(1u)) * 2.0 - 1.0;
  let clip = frame.clip_from_eye * vec4f(box.center + box.axes * signs, 1.0);
  return vec4f(clip.xy, clip.z * 1.002, clip.w);  // a little nearer, to show on a box's own faces
}

@fragment
fn fragment() -> Targets {
  return to_targets(unlit(vec3f(1.0, 1.0, 0.0), 1.0));
}
