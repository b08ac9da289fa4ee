#include lists.hpp
#include workgroup.wgsl

@group(1) @binding(0) var<uniform> lists: ListParameters;
@group(1) @binding(1) var<storage, read_write> counters: array<atomic<u32>>;

// Here a batch is a view's: view * batch_ids + its id.
fn batch_start_word(batch: u32) -> u32 {
  return COUNTER_DRAW_COUNTS + lists.views * lists.batch_ids + batch;
}

fn chunk_count_word(chunk: u32) -> u32 {
  return COUNTER_DRAW_COUNTS + 2u * lists.views * lists.batch_ids + chunk;
}

// The CPU does not know how many items there are, so a fixed number of workgroups share whatever there is.
struct Tile {
  begin: u32,
  end: u32,
  total: u32,
  in_use: u32,
}

var<workgroup> shared_total: u32;

fn find_tile(tile: u32, lane: u32) -> Tile {
  if (lane == 0u) {
    shared_total = atomicLoad(&counters[COUNTER_TOTAL]);
  }
  let total = workgroupUniformLoad(&shared_total);
  let span = max(1u, (total + lists.tiles * WORKGROUP - 1u) / (lists.tiles * WORKGROUP)) * WORKGROUP;
  return Tile(tile * span, min(total, (tile + 1u) * span), total, (total + span - 1u) / span);
}
