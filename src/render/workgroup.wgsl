// Sums across a workgroup, with no subgroup operations, which not every device has.
// Kernels zero the workgroup memory that they add to: WGSL promises to, but wgpu-native turns that off.
const WORKGROUP = 256u;
const MASK_WORDS = WORKGROUP / 32u;

// Which bits of a 256-bit mask's `word` belong to lanes before `lane`.
fn lanes_before(lane: u32, word: u32) -> u32 {
  return select(select(0u, 0xffffffffu, word < lane / 32u), (1u << (lane % 32u)) - 1u, word == lane / 32u);
}

struct Prefix {
  before: u32,
  total: u32,
}

var<workgroup> votes: array<atomic<u32>, MASK_WORDS>;

// How many lanes say yes. Call `clear_votes` before each vote.
fn vote(lane: u32, yes: bool) -> Prefix {
  if (yes) {
    atomicOr(&votes[lane / 32u], 1u << (lane % 32u));
  }
  workgroupBarrier();
  var prefix = Prefix(0u, 0u);
  for (var word = 0u; word < MASK_WORDS; word++) {
    let bits = atomicLoad(&votes[word]);
    prefix.before += countOneBits(bits & lanes_before(lane, word));
    prefix.total += countOneBits(bits);
  }
  return prefix;
}

fn clear_votes(lane: u32) {
  workgroupBarrier();
  if (lane < MASK_WORDS) {
    atomicStore(&votes[lane], 0u);
  }
  workgroupBarrier();
}

var<workgroup> addends: array<u32, WORKGROUP>;
var<workgroup> row_sums: array<u32, 16>;

// The sum of the values of all lanes before this one. Once in a kernel.
fn sum_before(lane: u32, value: u32) -> u32 {
  addends[lane] = value;
  workgroupBarrier();
  var sum = 0u;
  for (var other = lane & ~15u; other < lane; other++) {
    sum += addends[other];
  }
  if (lane % 16u == 15u) {
    row_sums[lane / 16u] = sum + value;
  }
  workgroupBarrier();
  for (var row = 0u; row < lane / 16u; row++) {
    sum += row_sums[row];
  }
  return sum;
}

// The same with the total, any number of times.
fn prefix_sum(lane: u32, value: u32) -> Prefix {
  workgroupBarrier();
  var prefix = Prefix(sum_before(lane, value), 0u);
  for (var row = 0u; row < 16u; row++) {
    prefix.total += row_sums[row];
  }
  return prefix;
}
