// Section planes cut away the side that their normals point to.
#include frame.wgsl

// What a selected solid counts on top of its 1. Four samples' average of those stays clear of the quarters.
const SELECTED_SOLID = 1.0 / 32.0;

fn is_cut(position: vec3f) -> bool {
  var cut = false;
  for (var index = 0u; index < frame.section_count; index++) {
    cut = cut || dot(frame.sections[index], vec4f(position, 1.0)) > 0.0;
  }
  return cut;
}

// Whether a ray from the eye has yet to enter what is kept.
fn is_before_cut(position: vec3f) -> bool {
  let toward_eye = frame.toward_eye - frame.perspective * position;
  var before = false;
  for (var index = 0u; index < frame.section_count; index++) {
    let plane = frame.sections[index];
    before = before || (dot(plane.xyz, toward_eye) > 0.0 && dot(plane, vec4f(position, 1.0)) > 0.0);
  }
  return before;
}
