// The types of lists.hpp.
#include workgroup.wgsl

struct Item {
  key: u32,
  slot: u32,
  material_and_level: u32,
}

struct Lists {
  object_chunks: u32,
  piece_uses: u32,
  first_piece_state: u32,
  batch_ids: u32,
  record_bits: u32,
  batch_shift: u32,
  depth_buckets: u32,
  tiles: u32,
}

@group(1) @binding(0) var<uniform> lists: Lists;
@group(1) @binding(1) var<storage, read_write> counters: array<atomic<u32>>;

// Words of `counters`. The first four are also a draw of one box for each item.
const BOX_VERTICES = 0u;
const TOTAL = 1u;
const WORK = 4u;
const GROUP_COUNTS = 16u;  // items in each 256 chunks
const TILE_RUNS = 272u;
const DRAW_COUNTS = 528u;  // for each batch; cleared up to the end of these

fn batch_start_word(batch: u32) -> u32 {
  return DRAW_COUNTS + lists.batch_ids + batch;
}

fn chunk_count_word(chunk: u32) -> u32 {
  return DRAW_COUNTS + 2u * lists.batch_ids + chunk;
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
    shared_total = atomicLoad(&counters[TOTAL]);
  }
  let total = workgroupUniformLoad(&shared_total);
  let span = max(1u, (total + lists.tiles * WORKGROUP - 1u) / (lists.tiles * WORKGROUP)) * WORKGROUP;
  return Tile(tile * span, min(total, (tile + 1u) * span), total, (total + span - 1u) / span);
}
