// Boxes against the view's planes.
#include frame.wgsl
#include objects.wgsl

fn in_frustum(box: Box) -> bool {
  var inside = true;
  for (var index = 0; index < 6; index++) {
    inside &= reaches_past(box, frame.planes[index]);
  }
  return inside;
}

fn may_be_seen(bounds: ChunkBounds) -> bool {
  let half_size = (bounds.high - bounds.low) * 0.5;
  let axes = mat3x3f(half_size.x, 0.0, 0.0, 0.0, half_size.y, 0.0, 0.0, 0.0, half_size.z);
  let center = eye_from_world(bounds.low * 0.5 + bounds.high * 0.5, vec3f(0.0));
  return half_size.x >= 0.0 && in_frustum(Box(center, axes));
}
