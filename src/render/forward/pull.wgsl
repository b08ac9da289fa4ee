#options SLOT_0

// Fetches a vertex from the heap, so that one draw covers any number of meshes. Each instance is a chunk of draws.wgsl.
#if SLOT_0
@group(3) @binding(0) var<storage> heap: array<u32>;
#else
@group(2) @binding(0) var<storage> heap: array<u32>;
#endif
#include batches.hpp
#include vertex_fetch.wgsl

// `start` is the chunk's first index and its mesh's first vertex.
fn pulled(item: vec3u, start: vec2u, corner: u32) -> Vertex {
  let chunk = Record(3u * (item.x & PULLED_TRIANGLES_MASK), start.x, start.y);
  // Past the chunk's last triangle, all corners are one vertex, and nothing is drawn.
  return vertex_at(item, vertex_word(chunk, select(0u, corner, corner < chunk.index_count), VERTEX_WORDS));
}
