// Lists the slots whose chunks and spheres touch a view. A workgroup's x is a span, its y a view, and a lane has 32 slots.
#options MANY_VIEWS
#include frustum.wgsl
#include shortlist.hpp
#include spheres.wgsl
#include lists.hpp
#include workgroup.wgsl

@group(1) @binding(0) var<uniform> lists: ListParameters;
@group(1) @binding(1) var<storage> chunk_bounds: array<ChunkBounds>;
@group(1) @binding(2) var<storage> spheres: array<vec4u>;
@group(1) @binding(3) var<storage, read_write> shortlist: array<u32>;

// A bit for each of the 32 slots from `first` on.
fn spheres_in_view(bounds: ChunkBounds, first: u32) -> u32 {
  let grid = grid_of(bounds);
  let corner = eye_from_world(bounds.low, vec3f(0.0));
  let slack = 1e-4 * (dot(abs(corner), vec3f(1.0)) + grid.span);
  // Each gives the most that a point of a cell lies inside its plane.
  var planes: array<vec4f, 6>;
  for (var index = 0; index < 6; index++) {
    let plane = frame.planes[index];
    let steps = plane.xyz * grid.cell;
    planes[index] = vec4f(steps, dot(plane, vec4f(corner, 1.0)) + dot(max(steps, vec3f(0.0)), vec3f(1.0)) + slack);
  }
  var mask = 0u;
  for (var four = 0u; four < 8u; four++) {
    let packed = spheres[first / 4u + four];
    let cells = cells_of(packed);
    let nearest = min(min(min(cells * planes[0], cells * planes[1]), min(cells * planes[2], cells * planes[3])),
                      min(cells * planes[4], cells * planes[5]));
    let bits = select(vec4u(1u, 2u, 4u, 8u), vec4u(0u), (nearest < -radii_of(packed, grid)) | (packed == vec4u(0u)));
    mask |= (bits.x | bits.y | bits.z | bits.w) << (4u * four);
  }
  return mask;
}

@compute @workgroup_size(WORKGROUP)
fn list_slots(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
#if MANY_VIEWS
  view = group.y;
#endif
  let first = (group.x * WORKGROUP + lane) * 32u;
  var mask = 0u;
  if (first / WORKGROUP < lists.object_chunks) {
    let bounds = chunk_bounds[first / WORKGROUP];
    if (!has_option(OPTION_SKIPS_CHUNKS)) {
      mask = 0xffffffffu;
    } else if (may_be_seen(bounds)) {
      mask = spheres_in_view(bounds, first);
    }
  }
  let place = prefix_sum(lane, countOneBits(mask));
  let start = (group.y * groups.x + group.x) * SHORTLIST_SPAN_WORDS;
  if (lane == 0u) {
    shortlist[start] = place.total;
  }
  for (var word = start + 1u + place.before; mask != 0u && place.total < SHORTLIST_SPAN_WORDS; word++) {
    shortlist[word] = first + firstTrailingBit(mask);
    mask &= mask - 1u;
  }
}
