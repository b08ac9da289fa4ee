// From a primitive's number to its corners.
#options ATLAS MULTISAMPLED POINTS SPLIT_HEAP
#include raster_layout.hpp
#include vertex_fetch.wgsl

@group(1) @binding(5) var<storage> heap: array<u32>;
#if SPLIT_HEAP
@group(1) @binding(6) var<storage> index_heap: array<u32>;
#endif
@group(1) @binding(7) var<storage> table: array<vec4u>;
@group(1) @binding(10) var<uniform> places: RasterLayout;
@group(1) @binding(11) var<uniform> turn: u32;  // four times a range, and what to do with it

// Where four samples lie from a pixel's corner: with one sample, all at its centre.
#if MULTISAMPLED
const SAMPLES = 4u;
const QUAD_X = SAMPLE_X;
const QUAD_Y = SAMPLE_Y;
#else
const SAMPLES = 1u;
const QUAD_X = vec4f(0.5);
const QUAD_Y = vec4f(0.5);
#endif

fn table_word(word: u32) -> u32 {
  return table[word / 4u][word % 4u];
}

// Its first number, its end, and how many teams draw its tiles.
fn range_at(index: u32) -> vec3u {
  return table[places.first_range / 4u + index].xyz;
}

struct Primitive {
  a: Varyings,
  b: Varyings,
  c: Varyings,
  route: u32,
}

// In an atlas, this also sets `view`.
fn primitive_of(number: u32) -> Primitive {
  let block = min(number / RASTER_BLOCK, places.blocks - 1u);
  var low = table_word(places.first_block + block);
  var high = table_word(places.first_block + block + 1u);
  if (block + 1u == places.blocks) {
    high = table_word(TABLE_WORD_ROWS) - 1u;
  }
  while (low < high) {
    let middle = (low + high + 1u) / 2u;
    if (table_word(places.first_number + middle) <= number) {
      low = middle;
    } else {
      high = middle - 1u;
    }
  }
#if ATLAS
  view = table_word(places.first_view + low);
#endif
  let row = table[places.first_row / 4u + low];
  let own = number - table_word(places.first_number + low);
  let item = vec3u(0u, row.x & ROUTE_SLOT_MASK, row.y);
  let words = row.x >> ROUTE_VERTEX_WORDS_SHIFT;
  let record = Record(0u, row.z, row.w);
#if POINTS
  let point = varyings_of(vertex_at(item, vertex_word(record, own, words)));
  return Primitive(point, point, point, row.x);
#else
  let starts = vec3u(vertex_word(record, 3u * own, words), vertex_word(record, 3u * own + 1u, words), vertex_word(record, 3u * own + 2u, words));
  return Primitive(varyings_of(vertex_at(item, starts.x)), varyings_of(vertex_at(item, starts.y)),
                   varyings_of(vertex_at(item, starts.z)), row.x);
#endif
}
