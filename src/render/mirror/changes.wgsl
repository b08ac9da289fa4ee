// Writes uploaded changes into the objects. One workgroup a chunk.
#options EXTRAS
#include chunk_bounds.wgsl

// A ChunkHeader (object_packet.cpp) for each workgroup, then their values.
@group(0) @binding(0) var<storage> packet: array<u32>;
@group(0) @binding(5) var<storage, read_write> extras: array<Extra>;

const HEADER_WORDS = 2u + 3u * MASK_WORDS;
const POSITION_WORDS = 6u;
const BASIS_WORDS = 9u;

struct Section {
  changed: bool,
  mine: u32,  // where this lane's value is
  end: u32,
}

fn find_section(mask: u32, start: u32, words_each: u32, lane: u32) -> Section {
  var before = 0u;
  var total = 0u;
  for (var word = 0u; word < MASK_WORDS; word++) {
    before += countOneBits(packet[mask + word] & lanes_before(lane, word));
    total += countOneBits(packet[mask + word]);
  }
  let changed = ((packet[mask + lane / 32u] >> (lane % 32u)) & 1u) != 0u;
  return Section(changed, start + before * words_each, start + total * words_each);
}

fn words_at(word: u32) -> vec4u {
  return vec4u(packet[word], packet[word + 1u], packet[word + 2u], packet[word + 3u]);
}

fn vector_at(word: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(packet[word], packet[word + 1u], packet[word + 2u]));
}

@compute @workgroup_size(WORKGROUP)
fn apply(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let header = group.x * HEADER_WORDS;
  let chunk = packet[header];
  let position = find_section(header + 2u, packet[header + 1u], POSITION_WORDS, lane);
  let basis = find_section(header + 2u + MASK_WORDS, position.end, BASIS_WORDS, lane);
  let state = find_section(header + 2u + 2u * MASK_WORDS, basis.end, OBJECT_STATE_WORDS, lane);

  var object = objects[chunk * WORKGROUP + lane];
  var high = position_high(object);
  var rows = mat3x3f(object.row_x.xyz, object.row_y.xyz, object.row_z.xyz);
  if (position.changed) {
    high = vector_at(position.mine);
    object.position_low = vector_at(position.mine + 3u);
  }
  if (basis.changed) {
    rows = transpose(mat3x3f(vector_at(basis.mine), vector_at(basis.mine + 3u), vector_at(basis.mine + 6u)));
  }
  if (state.changed) {
    let color = min(bitcast<vec4f>(words_at(state.mine + OBJECT_STATE_COLOR)), vec4f(65504.0));
    object.color = vec2u(pack2x16float(color.rg), pack2x16float(color.ba));
    object.appearance = packet[state.mine + OBJECT_STATE_APPEARANCE];
    object.layers = packet[state.mine + OBJECT_STATE_LAYERS];
    object.flags = packet[state.mine + OBJECT_STATE_FLAGS];
    object.id = packet[state.mine + OBJECT_STATE_ID];
    object.label = packet[state.mine + OBJECT_STATE_LABEL];
    object.world_and_displacement = packet[state.mine + OBJECT_STATE_WORLD_AND_DISPLACEMENT];
    object.pose = packet[state.mine + OBJECT_STATE_POSE];
#if EXTRAS
    let extra = find_section(header + 2u + 2u * MASK_WORDS, state.end, EXTRA_WORDS, lane).mine;
    extras[chunk * WORKGROUP + lane] = Extra(bitcast<vec4f>(words_at(extra)), words_at(extra + 4u),
                                             bitcast<vec4f>(words_at(extra + 8u)), vector_at(extra + 12u).xy);
#endif
  }
  object.row_x = vec4f(rows[0], high.x);
  object.row_y = vec4f(rows[1], high.y);
  object.row_z = vec4f(rows[2], high.z);
  if (position.changed || basis.changed || state.changed) {
    objects[chunk * WORKGROUP + lane] = object;
  }
  store_bounds(chunk, lane, object);
}

// For every chunk, when a mesh's bounds changed.
@compute @workgroup_size(WORKGROUP)
fn refresh_bounds(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  store_bounds(group.x, lane, objects[group.x * WORKGROUP + lane]);
}
