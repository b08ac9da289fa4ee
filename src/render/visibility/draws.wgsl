// Turns each run of equal keys among the sorted items into one draw record, with no gaps within a batch.
#include lists.wgsl

// GpuRecord in geometry_store.hpp.
struct Record {
  index_count: u32,
  first_index: u32,
  base_vertex: u32,
}

struct Draw {
  index_count: u32,
  instance_count: u32,
  first_index: u32,
  base_vertex: u32,
  first_instance: u32,
}

@group(1) @binding(2) var<storage> items: array<Item>;
@group(1) @binding(3) var<storage> records: array<Record>;
@group(1) @binding(4) var<storage> first_draws: array<u32>;
@group(1) @binding(5) var<storage, read_write> draws: array<Draw>;

// Whether the key's bits from `shift` up differ from the previous item's.
fn starts(index: u32, tile: Tile, shift: u32) -> bool {
  return index < tile.end && (index == 0u || (items[index].key >> shift) != (items[index - 1u].key >> shift));
}

// Counts each tile's runs, and notes for each batch the tile and the run within it at which it starts.
@compute @workgroup_size(WORKGROUP)
fn count_runs(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  var runs = 0u;
  for (var block = tile.begin; block < tile.end; block += WORKGROUP) {
    let index = block + lane;
    clear_votes(lane);
    let heads = vote(lane, starts(index, tile, 0u));
    if (starts(index, tile, lists.batch_shift)) {
      let batch = items[index].key >> lists.batch_shift;
      atomicStore(&counters[batch_start_word(batch)], (group.x << 24u) | (runs + heads.before));
    }
    runs += heads.total;
  }
  if (lane == 0u) {
    atomicStore(&counters[TILE_RUNS + group.x], runs);
  }
}

// Doubles its step, then halves it, so a short run costs little.
fn end_of_run(first: u32, total: u32) -> u32 {
  let key = items[first].key;
  var last = first;
  var step = 1u;
  while (last + step < total && items[last + step].key == key) {
    last += step;
    step *= 2u;
  }
  for (step /= 2u; step > 0u; step /= 2u) {
    if (last + step < total && items[last + step].key == key) {
      last += step;
    }
  }
  return last + 1u;
}

var<workgroup> runs_before_tile: array<u32, WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn write_draws(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  if (tile.begin >= tile.end) {
    return;
  }
  runs_before_tile[lane] = sum_before(lane, atomicLoad(&counters[TILE_RUNS + lane]));
  workgroupBarrier();
  var runs = runs_before_tile[group.x];
  for (var block = tile.begin; block < tile.end; block += WORKGROUP) {
    let index = block + lane;
    let is_head = starts(index, tile, 0u);
    clear_votes(lane);
    let heads = vote(lane, is_head);
    if (is_head) {
      let key = items[index].key;
      let batch = key >> lists.batch_shift;
      let start = atomicLoad(&counters[batch_start_word(batch)]);
      let draw = runs + heads.before - runs_before_tile[start >> 24u] - (start & 0xffffffu);
      let record = records[key & ((1u << lists.record_bits) - 1u)];
      let end = end_of_run(index, tile.total);
      draws[first_draws[batch] + draw] =
        Draw(record.index_count, end - index, record.first_index, record.base_vertex, index);
      if (end == tile.total || (items[end].key >> lists.batch_shift) != batch) {
        atomicStore(&counters[DRAW_COUNTS + batch], draw + 1u);
      }
    }
    runs += heads.total;
  }
}
