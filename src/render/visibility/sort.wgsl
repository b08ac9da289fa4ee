// Packs the chunks' items together, then sorts them by key: a radix sort, a byte at a time. Every step is stable, so
// equal keys stay in slot order, and surfaces at equal depth do not flicker.
#include lists.wgsl

@group(0) @binding(0) var<uniform> byte: u32;
@group(1) @binding(2) var<storage> source: array<Item>;
@group(1) @binding(3) var<storage, read_write> destination: array<Item>;
@group(1) @binding(4) var<storage, read_write> digit_counts: array<u32>;  // 256 for each tile

var<workgroup> items_before: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let chunk = group.x;
  if (lane == 0u) {
    shared_total = atomicLoad(&counters[chunk_count_word(chunk)]);
    atomicStore(&items_before, 0u);
    if (chunk == 0u) {
      atomicStore(&counters[COUNTER_BOX_VERTICES], 24u);
    }
  }
  let count = workgroupUniformLoad(&shared_total);
  if (count == 0u) {
    return;
  }
  var before = 0u;
  if (lane < chunk / WORKGROUP) {
    before += atomicLoad(&counters[COUNTER_GROUP_COUNTS + lane]);
  }
  if (lane < chunk % WORKGROUP) {
    before += atomicLoad(&counters[chunk_count_word(chunk - 1u - lane)]);
  }
  if (before > 0u) {
    atomicAdd(&items_before, before);
  }
  workgroupBarrier();
  if (lane < count) {
    destination[atomicLoad(&items_before) + lane] = source[chunk * WORKGROUP + lane];
  }
}

fn digit_of(key: u32) -> u32 {
  return (key >> (8u * byte)) & 0xffu;
}

var<workgroup> histogram: array<atomic<u32>, WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn count_digits(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  atomicStore(&histogram[lane], 0u);
  let tile = find_tile(group.x, lane);
  if (tile.begin >= tile.end) {
    return;
  }
  for (var index = tile.begin + lane; index < tile.end; index += WORKGROUP) {
    atomicAdd(&histogram[digit_of(source[index].key)], 1u);
  }
  workgroupBarrier();
  digit_counts[group.x * WORKGROUP + lane] = atomicLoad(&histogram[lane]);
}

var<workgroup> next_place: array<u32, WORKGROUP>;
// For each word of a mask of lanes, and each digit: the lanes whose item has that digit.
var<workgroup> holders: array<atomic<u32>, MASK_WORDS * WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  if (tile.begin >= tile.end) {
    return;
  }
  // Here each lane stands for a digit.
  for (var word = 0u; word < MASK_WORDS; word++) {
    atomicStore(&holders[word * WORKGROUP + lane], 0u);
  }
  var in_earlier_tiles = 0u;
  var in_all_tiles = 0u;
  for (var other = 0u; other < tile.in_use; other++) {
    let count = digit_counts[other * WORKGROUP + lane];
    in_earlier_tiles += select(0u, count, other < group.x);
    in_all_tiles += count;
  }
  next_place[lane] = sum_before(lane, in_all_tiles) + in_earlier_tiles;

  for (var block = tile.begin; block < tile.end; block += WORKGROUP) {
    let present = block + lane < tile.end;
    let item = source[min(block + lane, tile.end - 1u)];
    let digit = digit_of(item.key);
    if (present) {
      atomicOr(&holders[lane / 32u * WORKGROUP + digit], 1u << (lane % 32u));
    }
    workgroupBarrier();
    if (present) {
      var place = next_place[digit];
      for (var word = 0u; word < MASK_WORDS; word++) {
        place += countOneBits(atomicLoad(&holders[word * WORKGROUP + digit]) & lanes_before(lane, word));
      }
      destination[place] = item;
    }
    workgroupBarrier();
    var placed = 0u;
    for (var word = 0u; word < MASK_WORDS; word++) {
      placed += countOneBits(atomicLoad(&holders[word * WORKGROUP + lane]));
      atomicStore(&holders[word * WORKGROUP + lane], 0u);
    }
    next_place[lane] += placed;
    workgroupBarrier();
  }
}
