// Decides which objects draw, and at which level. With PIECES, the same for the pieces of large meshes.
// A workgroup's x is a chunk, and its y a view. Each writes its items, in slot order, to the start of its own part of `items`.
#options MANY_VIEWS PIECES
#include cull_rules.wgsl

@group(0) @binding(1) var<uniform> phase: u32;
#if PIECES
@group(1) @binding(6) var<storage> piece_uses: array<PieceUse>;
#else
@group(1) @binding(6) var<storage> chunk_bounds: array<ChunkBounds>;
#endif
@group(2) @binding(0) var<storage, read_write> states: array<atomic<u32>>;

var<workgroup> work: atomic<u32>;

// Each has a `consider`.
#if MANY_VIEWS
#include cull_depth.wgsl
#else
#include cull_camera.wgsl
#endif

#if !PIECES
fn is_skipped(bounds: ChunkBounds, lane: u32) -> bool {
#if MANY_VIEWS
  // The compiler cannot see that all lanes have one `view`, and a barrier follows.
  if (lane == 0u) {
    shared_total = u32(has_option(OPTION_SKIPS_CHUNKS) && !may_be_seen(bounds));
  }
  return workgroupUniformLoad(&shared_total) != 0u;
#else
  return has_option(OPTION_SKIPS_CHUNKS) && !may_be_seen(bounds);
#endif
}
#endif

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
#if MANY_VIEWS
  view = group.y;
#endif
#if PIECES
  let chunk = group.y * lists.chunks + lists.object_chunks + group.x;
#else
  let chunk = group.y * lists.chunks + group.x;
  if (is_skipped(chunk_bounds[group.x], lane)) {
    if (lane == 0u) {
      atomicStore(&counters[chunk_count_word(chunk)], 0u);
    }
    return;
  }
#endif
  if (lane == 0u) {
    atomicStore(&work, 0u);
  }
  clear_votes(lane);
  list_candidate(chunk, lane, consider(group.x * WORKGROUP + lane));
  if (lane == 0u) {
    // The sum only has to say whether there is much, so it stops well short of overflowing.
    let own_work = min(atomicLoad(&work), 1u << 18u);
    if (own_work > 0u && atomicLoad(&counters[COUNTER_WORK]) < (1u << 28u)) {
      atomicAdd(&counters[COUNTER_WORK], own_work);
    }
  }
}
