// Turns each run of equal keys among the sorted items into one draw record, with no gaps within a batch.
// With PULLS, an item of a pulled batch becomes chunks instead: see PulledChunk in batches.hpp.
// With BLENDED, the items are in order of depth, so a key may come again, and a run ends with its block.
#options BLENDED PULLS
#include batches.hpp
#include geometry_store.hpp
#include lists.wgsl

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

fn starts_run(index: u32, tile: Tile) -> bool {
#if BLENDED
  return starts(index, tile, 0u) || (index < tile.end && index % WORKGROUP == 0u);
#else
  return starts(index, tile, 0u);
#endif
}

fn first_draw_of(batch: u32) -> u32 {
  return first_draws[batch % lists.batch_ids] + batch / lists.batch_ids * lists.draw_room;
}

fn record_of(key: u32) -> Record {
  return records[key & ((1u << lists.record_bits) - 1u)];
}

#if PULLS
fn is_pulled(index: u32, tile: Tile) -> bool {
  return index < tile.end && first_draw_of(items[index].key >> lists.batch_shift) >= PULLED_BATCH;
}

// `place` is the item's first chunk in its batch. The batch's first record is the draw of them all.
fn write_chunks(index: u32, total: u32, place: u32) {
  let item = items[index];
  let batch = item.key >> lists.batch_shift;
  let header = first_draw_of(batch) - PULLED_BATCH;
  let record = record_of(item.key);
  let triangles = record.index_count / 3u;
  var end = place;
  for (var done = 0u; done < triangles; done += PULLED_MOST_TRIANGLES) {
    let head = (item.key & ~(PULLED_OPENS_ITEM | PULLED_TRIANGLES_MASK)) | select(0u, PULLED_OPENS_ITEM, done == 0u) | min(triangles - done, PULLED_MOST_TRIANGLES);
    end++;
    draws[header + end] = Draw(head, item.slot, item.material_and_level, record.first_index + 3u * done, record.base_vertex);
  }
  if (index + 1u == total || (items[index + 1u].key >> lists.batch_shift) != batch) {
    draws[header] = Draw(3u * PULLED_MOST_TRIANGLES, end, 0u, header + 1u, 0u);
    atomicStore(&counters[COUNTER_DRAW_COUNTS + batch], end);
  }
}
#endif

// How many records the items of a block write, before this lane's and in all.
fn count_records(index: u32, tile: Tile, lane: u32) -> Prefix {
#if PULLS
  var count = u32(starts_run(index, tile));
  if (is_pulled(index, tile)) {
    count = (record_of(items[index].key).index_count / 3u + PULLED_MOST_TRIANGLES - 1u) / PULLED_MOST_TRIANGLES;
  }
  return prefix_sum(lane, count);
#else
  clear_votes(lane);
  return vote(lane, starts_run(index, tile));
#endif
}

// Counts each tile's runs, and notes for each batch the tile and the run within it at which it starts.
@compute @workgroup_size(WORKGROUP)
fn count_runs(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  var runs = 0u;
  for (var block = tile.begin; block < tile.end; block += WORKGROUP) {
    let index = block + lane;
    let heads = count_records(index, tile, lane);
    if (starts(index, tile, lists.batch_shift)) {
      let batch = items[index].key >> lists.batch_shift;
      atomicStore(&counters[batch_start_word(batch)], (group.x << 24u) | (runs + heads.before));
    }
    runs += heads.total;
  }
  if (lane == 0u) {
    atomicStore(&counters[COUNTER_TILE_RUNS + group.x], runs);
  }
}

#if BLENDED
fn end_of_run(first: u32, total: u32) -> u32 {
  var end = first + 1u;
  while (end < total && end % WORKGROUP != 0u && items[end].key == items[first].key) {
    end++;
  }
  return end;
}
#else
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
#endif

fn write_run(index: u32, total: u32, place: u32) {
  let key = items[index].key;
  let batch = key >> lists.batch_shift;
  let record = record_of(key);
  let end = end_of_run(index, total);
  draws[first_draw_of(batch) + place] =
    Draw(record.index_count, end - index, record.first_index, record.base_vertex & ~RECORD_FLAG_SHORT_INDICES, index);
  if (end == total || (items[end].key >> lists.batch_shift) != batch) {
    atomicStore(&counters[COUNTER_DRAW_COUNTS + batch], place + 1u);
  }
}

var<workgroup> runs_before_tile: array<u32, WORKGROUP>;

fn place_in_batch(index: u32, place_in_list: u32) -> u32 {
  let start = atomicLoad(&counters[batch_start_word(items[index].key >> lists.batch_shift)]);
  return place_in_list - runs_before_tile[start >> 24u] - (start & 0xffffffu);
}

@compute @workgroup_size(WORKGROUP)
fn write_draws(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  if (tile.begin >= tile.end) {
    return;
  }
  runs_before_tile[lane] = sum_before(lane, atomicLoad(&counters[COUNTER_TILE_RUNS + lane]));
  workgroupBarrier();
  var runs = runs_before_tile[group.x];
  for (var block = tile.begin; block < tile.end; block += WORKGROUP) {
    let index = block + lane;
    let heads = count_records(index, tile, lane);
#if PULLS
    if (is_pulled(index, tile)) {
      write_chunks(index, tile.total, place_in_batch(index, runs + heads.before));
    } else
#endif
    if (starts_run(index, tile)) {
      write_run(index, tile.total, place_in_batch(index, runs + heads.before));
    }
    runs += heads.total;
  }
}
