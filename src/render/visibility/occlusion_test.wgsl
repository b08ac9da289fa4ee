// Whether the depth pyramid hides a box. Every doubt counts as visible.
fn is_occluded(box: Box, thin: bool) -> bool {
  let center = frame.clip_from_eye * vec4f(box.center, 1.0);
  let axes = frame.clip_from_eye * mat3x4f(vec4f(box.axes[0], 0.0), vec4f(box.axes[1], 0.0), vec4f(box.axes[2], 0.0));
  var low = vec2f(HUGE);
  var high = vec2f(-HUGE);
  var nearest = 0.0;
  for (var corner = 0u; corner < 8u; corner++) {
    let signs = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0002 - 1.0001;
    let clip = center + axes * signs;
    if (!(clip.z < clip.w && clip.w > 0.0)) {
      return false;  // it reaches the near plane
    }
    let point = clip.xyz / clip.w;
    low = min(low, point.xy);
    high = max(high, point.xy);
    nearest = max(nearest, point.z);
  }

  // The pixels that have a sample inside the box's rectangle. The margin covers the rasteriser's snapping.
  let size = vec2f(frame.viewport.zw);
  let margin = frame.sample_reach + select(0.07, 1.0, thin);
  let first = max(ceil((vec2f(low.x, -high.y) * 0.5 + 0.5) * size - 0.5 - margin), vec2f(0.0));
  let last = min(floor((vec2f(high.x, -low.y) * 0.5 + 0.5) * size - 0.5 + margin), size - 1.0);
  if (any(first > last)) {
    return true;
  }

  // A texel of level k is 2^(k+1) pixels wide. Take the finest at which the rectangle spans at most 8 a side.
  let across = u32(max(last.x - first.x, last.y - first.y));
  let level = firstLeadingBit(max(across / 7u, 1u));
  let begin = vec2u(first) >> vec2u(level + 1u);
  let end = vec2u(last) >> vec2u(level + 1u);
  let texels = frame.pyramid[level];
  let threshold = nearest * 1.0001 + (1.0 - frame.perspective) * 1e-6 + select(0.0, nearest * 0.01, thin);
  for (var y = begin.y; y <= end.y; y++) {
    for (var x = begin.x; x <= end.x; x++) {
      if (pyramid[texels.x + y * texels.y + x] <= threshold) {
        return false;
      }
    }
  }
  return true;
}
