// Numbers the primitives of one segment's sorted items, after those of the segments before, and sizes the dispatches
// that draw them.
#include lists.wgsl
#include geometry_store.hpp
#include raster_layout.hpp

@group(0) @binding(0) var<uniform> segment: u32;
@group(0) @binding(1) var<uniform> places: RasterLayout;
@group(0) @binding(2) var<storage> routes: array<u32>;
@group(0) @binding(3) var<storage, read_write> table: array<u32>;
@group(0) @binding(4) var<storage, read_write> samples: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> scratch: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> arguments: array<u32>;
@group(1) @binding(2) var<storage> items: array<Item>;
@group(1) @binding(3) var<storage> records: array<Record>;

const MOST_TEAMS = 0x10000u;

@compute @workgroup_size(WORKGROUP)
fn clear(@builtin(global_invocation_id) id: vec3u) {
  let index = id.y * RASTER_DISPATCH_WIDTH * WORKGROUP + id.x;
  if (4u * index < places.sample_words) {
    samples[index] = vec4u(0u);
  }
  if (index < SCRATCH_WORD_OUTGROWN) {
    atomicStore(&scratch[index], 0u);
  }
}

fn route_of(item: Item) -> u32 {
  return routes[places.first_route + (item.key >> lists.batch_shift) % lists.batch_ids];
}

fn record_of(item: Item) -> Record {
  return records[item.key & ((1u << lists.record_bits) - 1u)];
}

// None for an item that the hardware draws.
fn primitives_of(item: Item) -> u32 {
  let route = route_of(item);
  let indices = select(record_of(item).index_count, 0u, route == 0u);
  return select(indices / 3u, indices, (route & ROUTE_POINTS) != 0u);
}

// Rows and primitives.
fn totals_before(index: u32) -> vec2u {
  let word = TABLE_WORD_TOTALS + 2u * index - 2u;
  return select(vec2u(table[word], table[word + 1u]), vec2u(0u), index == 0u);
}

@compute @workgroup_size(WORKGROUP)
fn sum_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  var sum = 0u;
  var rough = 0.0;  // it cannot wrap
  for (var index = tile.begin + lane; index < tile.end; index += WORKGROUP) {
    let count = primitives_of(items[index]);
    sum += count;
    rough += f32(count);
  }
  if (rough >= 4096.0) {
    atomicAdd(&scratch[SCRATCH_WORD_PRIMITIVES_BY_4096], u32(rough / 4096.0));
  }
  let total = prefix_sum(lane, sum).total;
  if (lane == 0u) {
    table[TABLE_WORD_TILE_SUMS + group.x] = total;
  }
}

@compute @workgroup_size(WORKGROUP)
fn write_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = find_tile(group.x, lane);
  let before = totals_before(segment);
  var number = before.y + prefix_sum(lane, select(0u, table[TABLE_WORD_TILE_SUMS + lane], lane < group.x)).total;
  for (var block = tile.begin; block < tile.end; block += WORKGROUP) {
    let index = block + lane;
    let item = items[min(index, tile.end - 1u)];
    let counts = prefix_sum(lane, select(0u, primitives_of(item), index < tile.end));
    if (index < tile.end) {
      let record = record_of(item);
      let row = places.first_row + 4u * (before.x + index);
      table[places.first_number + before.x + index] = number + counts.before;
      table[row] = (item.slot & ROUTE_SLOT_MASK) | route_of(item);
      if (places.first_view != 0u) {
        table[places.first_view + index] = (item.slot >> ITEM_VIEW_SHIFT) | ((item.material_and_level >> ITEM_LEVEL_SHIFT) << (32u - ITEM_VIEW_SHIFT));
      }
      table[row + 1u] = item.material_and_level;
      table[row + 2u] = record.first_index;
      table[row + 3u] = record.base_vertex;
    }
    number += counts.total;
  }
  if (group.x + 1u == lists.tiles && lane == 0u) {
    table[TABLE_WORD_ROWS] = before.x + tile.total;
    table[TABLE_WORD_TOTALS + 2u * segment] = before.x + tile.total;
    table[TABLE_WORD_TOTALS + 2u * segment + 1u] = number;
  }
}

// The first number of the first item in or past a batch. Here a batch is a view's: view * batch_ids + its id.
fn first_number_of(batch: u32, before: vec2u, after: vec2u) -> u32 {
  var low = 0u;
  for (var high = after.x - before.x; low < high;) {
    let middle = (low + high) / 2u;
    if ((items[middle].key >> lists.batch_shift) < batch) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  return select(table[places.first_number + before.x + low], after.y, before.x + low == after.x);
}

fn write_arguments(word: u32, x: u32, y: u32) {
  arguments[word] = x;
  arguments[word + 1u] = y;
  arguments[word + 2u] = 1u;
}

fn write_range(own: u32, before: vec2u, after: vec2u) {
  let interval = places.first_interval + 2u * (own % places.intervals);
  let of_view = own / places.intervals * lists.batch_ids;
  let begin = first_number_of(of_view + routes[interval], before, after);
  let end = first_number_of(of_view + routes[interval + 1u], before, after);
  let width = divide_up(min(end - begin, RASTER_COLUMNS), RASTER_GROUP);
  let tile_groups = divide_up(min(min(end - begin, MOST_TEAMS) * places.tiles, MOST_TEAMS) * RASTER_TEAM, RASTER_GROUP);
  let range = segment * places.ranges_in_a_segment + own;
  table[places.first_range + 4u * range] = begin;
  table[places.first_range + 4u * range + 1u] = end;
  table[places.first_range + 4u * range + 2u] = tile_groups * (RASTER_GROUP / RASTER_TEAM);
  let word = range * RASTER_ARGUMENT_WORDS;
  write_arguments(word + RASTER_DEPTH_ARGUMENTS, width, divide_up(end - begin, RASTER_RUN * RASTER_COLUMNS));
  write_arguments(word + RASTER_WINNER_ARGUMENTS, width, select((end - 1u) / RASTER_PLANE - begin / RASTER_PLANE + 1u, 0u, end == begin));
  write_arguments(word + RASTER_TILE_ARGUMENTS, tile_groups, 1u);
}

fn divide_up(value: u32, step: u32) -> u32 {
  return value / step + u32(value % step != 0u);
}

// Writes the ranges and the blocks, and clears the planes of marks that the segment is the first to use.
@compute @workgroup_size(WORKGROUP)
fn index(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let threads = groups.x * WORKGROUP;
  let before = totals_before(segment);
  let after = totals_before(segment + 1u);
  for (var own = threads - 1u - id.x; own < places.ranges_in_a_segment; own += threads) {
    write_range(own, before, after);
  }
  // One more than the segment starts, so that every block has an upper bound.
  let end = select(min(divide_up(after.y, RASTER_BLOCK) + 1u, places.blocks), 0u, after.x == 0u);
  for (var block = divide_up(before.y, RASTER_BLOCK) + id.x; block < end; block += threads) {
    var low = min(before.x, after.x - 1u);
    for (var high = after.x - 1u; low < high;) {
      let middle = (low + high + 1u) / 2u;
      if (table[places.first_number + middle] <= block * RASTER_BLOCK) {
        low = middle;
      } else {
        high = middle - 1u;
      }
    }
    table[places.first_block + block] = low;
  }
  let planes = min(vec2u(divide_up(before.y, RASTER_PLANE), divide_up(after.y, RASTER_PLANE)), vec2u(places.planes));
  for (var word = planes.x * RASTER_COLUMNS + id.x; word < planes.y * RASTER_COLUMNS; word += threads) {
    atomicStore(&scratch[places.first_mark + word], 0u);
  }
}

@compute @workgroup_size(1)
fn cancel_draws() {
  if (samples[0][FRAGMENT_WORD_OVERFLOWED] == 0u) {
    atomicStore(&counters[COUNTER_DRAW_COUNTS + lists.only_batch], 0u);
  }
}
