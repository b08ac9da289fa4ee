// Reads a slab of the geometry heap. The file that includes this one declares `heap: array<u32>`.
#options SPLIT_HEAP
#include geometry_store.hpp

// With SPLIT_HEAP, it declares an `index_heap` too.
fn index_word(word: u32) -> u32 {
#if SPLIT_HEAP
  return index_heap[word];
#else
  return heap[word];
#endif
}

// Where a corner's vertex starts. `words` is the size of the mesh's vertices.
fn vertex_word(record: Record, corner: u32, words: u32) -> u32 {
  let is_short = record.base_vertex / RECORD_FLAG_SHORT_INDICES;
  let place = record.first_index + corner;
  let index = (index_word(place >> is_short) >> (16u * (place & is_short))) & (0xffffffffu >> (16u * is_short));
  return (record.base_vertex % RECORD_FLAG_SHORT_INDICES + index) * words;
}

fn heap_pair(word: u32) -> vec2u {
  return vec2u(heap[word], heap[word + 1u]);
}

fn heap_vec3(word: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(heap_pair(word), heap[word + 2u]));
}

fn heap_vec4(word: u32) -> vec4f {
  return bitcast<vec4f>(vec4u(heap_pair(word), heap_pair(word + 2u)));
}

fn heap_snorm16(word: u32) -> vec4f {
  return vec4f(unpack2x16snorm(heap[word]), unpack2x16snorm(heap[word + 1u]));
}

fn heap_unorm16(word: u32) -> vec4f {
  return vec4f(unpack2x16unorm(heap[word]), unpack2x16unorm(heap[word + 1u]));
}

fn heap_uint16(word: u32) -> vec4u {
  return (heap_pair(word).xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}
