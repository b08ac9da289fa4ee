// For kernels that write objects, one workgroup a chunk: keeps the chunk's bounds and its spheres.
#include workgroup.wgsl
#include objects.wgsl
#include spheres.wgsl

@group(0) @binding(1) var<storage> appearances: array<Shape>;
@group(0) @binding(2) var<storage, read_write> objects: array<Object>;
@group(0) @binding(3) var<storage, read_write> chunk_bounds: array<ChunkBounds>;
@group(0) @binding(4) var<storage, read_write> spheres: array<u32>;

var<workgroup> partial: array<ChunkBounds, WORKGROUP>;

fn join(first: u32, stride: u32) -> ChunkBounds {
  var joined = partial[first];
  for (var step = 1u; step < 16u; step++) {
    let other = partial[first + step * stride];
    joined = ChunkBounds(min(joined.low, other.low), max(joined.high, other.high));
  }
  return joined;
}

fn store_bounds(chunk: u32, lane: u32, object: Object) {
  var bounds = ChunkBounds(vec3f(HUGE), vec3f(-HUGE));
  var center = vec3f(0.0);
  var reach = vec3f(0.0);
  if (object.layers != 0u) {
    let box = box_of(object, appearances[object.appearance], position_high(object) + object.position_low);
    // Positions are rounded to floats here, so the bounds grow by that much.
    center = box.center;
    reach = reach_of(box) * 1.0001 + (abs(box.center) + abs(position_high(object))) * 1e-6;
    if ((object.flags & OBJECT_NEVER_CULLED) != 0u) {
      reach = vec3f(HUGE);
    }
    bounds = ChunkBounds(center - reach, center + reach);
  }
  partial[lane] = bounds;
  workgroupBarrier();
  if (lane < 16u) {
    partial[lane] = join(lane, 16u);
  }
  workgroupBarrier();
  if (lane == 0u) {
    partial[0] = join(0u, 1u);
    chunk_bounds[chunk] = partial[0];
  }
  workgroupBarrier();
  spheres[chunk * WORKGROUP + lane] = select(0u, pack_sphere(center, reach, partial[0]), object.layers != 0u);
}
