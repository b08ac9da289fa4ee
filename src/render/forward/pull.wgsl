#options COLORS NORMALS SLOT_0 TANGENTS UV0 UV1

// Fetches a vertex from storage buffers, so that one draw covers any number of meshes. Each instance is a chunk of
// draws.wgsl. The program appends ATTRIBUTES: the stride, and where both UVs and the colour lie, in steps of 8 bytes.
#if SLOT_0
@group(3) @binding(0) var<storage> slab_indices: array<u32>;
@group(3) @binding(1) var<storage> slab_positions: array<f32>;
@group(3) @binding(2) var<storage> slab_attributes: array<vec2u>;
#else
@group(2) @binding(0) var<storage> slab_indices: array<u32>;
@group(2) @binding(1) var<storage> slab_positions: array<f32>;
@group(2) @binding(2) var<storage> slab_attributes: array<vec2u>;
#endif
#include batches.hpp

fn direction_at(index: u32) -> vec4f {
  return vec4f(unpack2x16snorm(slab_attributes[index].x), unpack2x16snorm(slab_attributes[index].y));
}

// `start` is the chunk's first index and its mesh's first vertex.
fn pulled(item: vec3u, start: vec2u, corner: u32) -> Vertex {
  // Past the chunk's last triangle, all corners are one vertex, and nothing is drawn.
  let index = start.y + slab_indices[start.x + select(0u, corner, corner < 3u * (item.x & PULLED_TRIANGLES_MASK))];
  let row = index * ATTRIBUTES.x;
  var in: Vertex;
  in.item = item;
  in.position = vec3f(slab_positions[3u * index], slab_positions[3u * index + 1u], slab_positions[3u * index + 2u]);
#if NORMALS
  in.normal = direction_at(row);
#endif
#if TANGENTS
  in.tangent = direction_at(row + 1u);
#endif
#if UV0
  in.uv0 = bitcast<vec2f>(slab_attributes[row + ATTRIBUTES.y]);
#endif
#if UV1
  in.uv1 = bitcast<vec2f>(slab_attributes[row + ATTRIBUTES.z]);
#endif
#if COLORS
  let color = slab_attributes[row + ATTRIBUTES.w];
  in.color = vec4f(unpack2x16unorm(color.x), unpack2x16unorm(color.y));
#endif
  return in;
}
