// Counts each object's pixels in each view, and finds the box around them. A thread walks a run of one row, so that it
// makes few atomic writes.
#include channel_arrays.hpp

@group(0) @binding(0) var<storage, read_write> arrays: array<atomic<u32>>;
@group(0) @binding(1) var<uniform> channels: Channels;

const RUN = 32u;

fn add_pixels(view: u32, id: u32, first: vec2u, count: u32) {
  // A table has twice as many entries as there can be objects.
  for (var place = (id * 0x9e3779b9u) >> 6u;;) {
    let entry = (view * channels.object_room + place % channels.object_room) * OBJECT_COUNT_WORDS;
    let claim = atomicCompareExchangeWeak(&arrays[entry + OBJECT_COUNT_ID], 0u, id);
    if (claim.exchanged || claim.old_value == id) {
      atomicAdd(&arrays[entry + OBJECT_COUNT_PIXELS], count);
      atomicMax(&arrays[entry + OBJECT_COUNT_INVERTED_LOW], ~first.x);
      atomicMax(&arrays[entry + OBJECT_COUNT_INVERTED_LOW + 1u], ~first.y);
      atomicMax(&arrays[entry + OBJECT_COUNT_HIGH], first.x + count);
      atomicMax(&arrays[entry + OBJECT_COUNT_HIGH + 1u], first.y + 1u);
      return;
    }
    place += u32(claim.old_value != 0u);
  }
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let runs = (channels.width + RUN - 1u) / RUN;
  let y = thread.x / runs;
  if (y >= channels.height) {
    return;
  }
  let row = channels.ids + (thread.y * channels.height + y) * channels.width;
  var first = thread.x % runs * RUN;
  let end = min(first + RUN, channels.width);
  while (first < end) {
    let id = atomicLoad(&arrays[row + first]);
    var next = first + 1u;
    for (; next < end && atomicLoad(&arrays[row + min(next, end - 1u)]) == id; next++) {}
    if (id != 0u) {
      add_pixels(thread.y, id, vec2u(first, y), next - first);
    }
    first = next;
  }
}
