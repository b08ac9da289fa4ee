// For kernels that write objects, one workgroup a chunk: keeps the chunk's bounds.
#include workgroup.wgsl
#include objects.wgsl

@group(0) @binding(1) var<storage> appearances: array<Shape>;
@group(0) @binding(2) var<storage, read_write> objects: array<Object>;
@group(0) @binding(3) var<storage, read_write> chunk_bounds: array<ChunkBounds>;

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
  if (object.layers != 0u) {
    let box = box_of(object, appearances[object.appearance], position_high(object) + object.position_low);
    // Positions are rounded to floats here, so the bounds grow by that much.
    var reach = reach_of(box) * 1.0001 + (abs(box.center) + abs(position_high(object))) * 1e-6;
    if ((object.flags & OBJECT_NEVER_CULLED) != 0u) {
      reach = vec3f(HUGE);
    }
    bounds = ChunkBounds(box.center - reach, box.center + reach);
  }
  partial[lane] = bounds;
  workgroupBarrier();
  if (lane < 16u) {
    partial[lane] = join(lane, 16u);
  }
  workgroupBarrier();
  if (lane == 0u) {
    chunk_bounds[chunk] = join(0u, 1u);
  }
}
