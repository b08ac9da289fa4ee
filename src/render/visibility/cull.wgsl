// Decides which objects draw, and at which level. With PIECES, the same for the pieces of large meshes.
// A workgroup's x is a chunk of the shortlist or the pieces, and its y a view.
// Each writes its items, in slot order, to the start of its own part of `items`.
#options MANY_VIEWS PIECES
#include cull_rules.wgsl
#include shortlist.hpp

@group(0) @binding(1) var<uniform> phase: u32;
#if PIECES
@group(1) @binding(6) var<storage> piece_uses: array<PieceUse>;
#else
@group(1) @binding(6) var<storage> shortlist: array<u32>;
#endif
@group(2) @binding(0) var<storage, read_write> states: array<atomic<u32>>;

var<workgroup> work: atomic<u32>;

// Each has a `consider`.
#if MANY_VIEWS
#include cull_depth.wgsl
#else
#include cull_camera.wgsl
#endif

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
#if MANY_VIEWS
  view = group.y;
#endif
#if PIECES
  let chunk = group.y * lists.chunks + lists.object_chunks + group.x;
  let index = group.x * WORKGROUP + lane;
  let is_listed = true;
#else
  let chunk = group.y * lists.chunks + group.x;
  let spans = (lists.object_chunks + SHORTLIST_SPAN_CHUNKS - 1u) / SHORTLIST_SPAN_CHUNKS;
  let start = (group.y * spans + group.x / SHORTLIST_SPAN_CHUNKS) * SHORTLIST_SPAN_WORDS;
  let first = group.x % SHORTLIST_SPAN_CHUNKS * WORKGROUP;
  let count = select(SHORTLIST_SPAN_WORDS, shortlist[start], lists.object_chunks >= SHORTLIST_FEWEST_CHUNKS);
  var index = group.x * WORKGROUP + lane;
  let is_listed = count >= SHORTLIST_SPAN_WORDS || first + lane < count;
  if (count < SHORTLIST_SPAN_WORDS && first >= count) {
    if (lane == 0u) {
      atomicStore(&counters[chunk_count_word(chunk)], 0u);
    }
    return;
  }
  if (count < SHORTLIST_SPAN_WORDS && is_listed) {
    index = shortlist[start + 1u + first + lane];
  }
#endif
  if (lane == 0u) {
    atomicStore(&work, 0u);
  }
  clear_votes(lane);
  var candidate = Candidate();
  if (is_listed) {
    candidate = consider(index);
  }
  list_candidate(chunk, lane, candidate);
  if (lane == 0u) {
    // The sum only has to say whether there is much, so it stops well short of overflowing.
    let own_work = min(atomicLoad(&work), 1u << 18u);
    if (own_work > 0u && atomicLoad(&counters[COUNTER_WORK]) < (1u << 28u)) {
      atomicAdd(&counters[COUNTER_WORK], own_work);
    }
  }
}
