// Reads a vertex from the heap. The program appends VERTEX_WORDS, and WORD_N for the attribute at location N.
#options COLORS CUSTOM0 CUSTOM1 MORPHS NORMALS SKIN SKIN1 TANGENTS UV0 UV1
#include heap.wgsl

fn vertex_at(item: vec3u, word: u32) -> Vertex {
  var in: Vertex;
  in.item = item;
  in.position = heap_vec3(word);
#if NORMALS
  in.normal = unpack2x16snorm(heap[word + WORD_2]);
#endif
#if TANGENTS
  in.tangent = heap_snorm16(word + WORD_3);
#endif
#if UV0
  in.uv0 = bitcast<vec2f>(heap_pair(word + WORD_4));
#endif
#if UV1
  in.uv1 = bitcast<vec2f>(heap_pair(word + WORD_5));
#endif
#if COLORS
  in.color = heap_unorm16(word + WORD_6);
#endif
#if CUSTOM0
  in.custom0 = heap_vec4(word + WORD_7);
#endif
#if CUSTOM1
  in.custom1 = heap_vec4(word + WORD_8);
#endif
#if SKIN
  in.joints0 = heap_uint16(word + WORD_9);
  in.weights0 = heap_unorm16(word + WORD_10);
#endif
#if SKIN1
  in.joints1 = heap_uint16(word + WORD_11);
  in.weights1 = heap_unorm16(word + WORD_12);
#endif
#if MORPHS
  in.morphs = heap_pair(word + WORD_13);
#endif
  return in;
}
