#include "render/mirror/object_pages.hpp"

#include <bit>

#include "base/parallel.hpp"
#include "render/frame_uniforms.hpp"

namespace myriad::render {
namespace {

using detail::chunk_slots;
using detail::DirtySet;
using gpu::Slot;

static_assert(chunk_slots == workgroup_size);
constexpr std::uint64_t most_page_chunks = 1 << 15;  // one dispatch, within WebGPU's 65,535 workgroups
constexpr std::uint32_t words_for_a_job = 1 << 16;

const Layout changes_layout{{Slot::read}, {Slot::read}, {Slot::write}, {Slot::write}};
const Kernel apply_kernel{"changes.wgsl", "apply", {&changes_layout}};
const Kernel refresh_kernel{"changes.wgsl", "refresh_bounds", {&changes_layout}};

// What changes.wgsl reads. A chunk's values are its changed positions, then bases, then states.
struct ChunkHeader {
  std::uint32_t chunk;
  std::uint32_t first_word;
  std::array<DirtySet::Words, 3> masks;
};
struct ObjectState {
  Color color;
  std::uint32_t appearance = 0;
  std::uint32_t layers = 0;
  std::uint32_t flags = 0;
  std::uint32_t id = 0;
  std::uint32_t label = 0;
  float displacement = 0;
};
static_assert(sizeof(ChunkHeader) == 104 && sizeof(SplitPosition) == 24 && sizeof(Mat3) == 36 &&
              sizeof(ObjectState) == 40);

constexpr std::uint32_t chunk_header_words = sizeof(ChunkHeader) / sizeof(std::uint32_t);
constexpr std::uint32_t position_words = sizeof(SplitPosition) / sizeof(std::uint32_t);
constexpr std::uint32_t basis_words = sizeof(Mat3) / sizeof(std::uint32_t);
constexpr std::uint32_t state_words = sizeof(ObjectState) / sizeof(std::uint32_t);

ObjectState state_of(const detail::NodeTable& nodes, std::uint32_t slot) {
  const std::uint32_t layers = drawn_layers(nodes, slot);
  if (layers == 0) {
    return {};
  }
  const std::uint32_t owner = nodes.owner(slot);
  const auto bit = [&](std::uint16_t flag, std::uint32_t in_wgsl) { return nodes.has(owner, flag) ? in_wgsl : 0; };
  return {.color = nodes.colors[owner],
          .appearance = nodes.appearances[slot],
          .layers = layers,
          .flags = bit(detail::flag::never_culled, 1) | bit(detail::flag::detail_pinned, 2) |
                   bit(detail::flag::casts_no_shadows, 4) | bit(detail::flag::receives_no_shadows, 8) |
                   bit(detail::flag::selected, 16) | epoch_of(nodes.generations[owner]),
          .id = owner + 1,
          .label = nodes.labels[owner],
          .displacement = nodes.displacements[owner]};
}

template <class Make>
std::byte* write_section(const DirtySet& set, std::uint32_t chunk, std::byte* out, const Make& value_of) {
  std::uint32_t first = chunk * chunk_slots;
  for (std::uint64_t bits : set.words(chunk)) {  // by hand, so that `out` stays in a register
    for (; bits != 0; bits &= bits - 1) {
      using Value = decltype(value_of(first));
      new (out) Value{value_of(first + static_cast<std::uint32_t>(std::countr_zero(bits)))};
      out += sizeof(Value);
    }
    first += 64;
  }
  return out;
}

void write_values(const detail::NodeTable& nodes, const detail::Changes& changes, std::uint32_t chunk, std::byte* out) {
  out = write_section(changes.positions, chunk, out,
                      [&](auto slot) { return SplitPosition{nodes.world_position(slot)}; });
  out = write_section(changes.bases, chunk, out, [&](auto slot) { return nodes.world_basis(slot); });
  write_section(changes.states, chunk, out, [&](auto slot) { return state_of(nodes, slot); });
}

}  // namespace

std::uint32_t count_in(const DirtySet& set, std::uint32_t chunk) {
  int count = 0;
  if (set.touches(chunk)) {
    for (const std::uint64_t word : set.words(chunk)) {
      count += std::popcount(word);
    }
  }
  return static_cast<std::uint32_t>(count);
}

ObjectPages::ObjectPages(Kit& kit)
    : kit_{kit},
      page_chunks_{static_cast<std::uint32_t>(
          std::min(most_page_chunks,
                   std::bit_floor(kit.context().capabilities().max_binding_bytes / object_bytes / chunk_slots)))},
      packet_{kit.context().create_buffer(0, gpu::use::storage, "changed objects")} {}

void ObjectPages::sync(const detail::SceneState& scene, const detail::Changes& changes,
                       const AppearanceTable& appearances, bool bounds_changed, gpu::Commands& commands) {
  const std::uint32_t chunks = divide_up(scene.nodes.size(), chunk_slots);
  pages_.resize(divide_up(chunks, page_chunks_));
  for (std::uint32_t index = 0; index < pages_.size(); ++index) {
    Page& page = pages_[index];
    page.chunks = std::min(page_chunks_, chunks - (index * page_chunks_));
    commands.grow(page.objects, page.chunks * object_bytes * chunk_slots, gpu::use::storage, "the objects",
                  page.objects.size);
    commands.grow(page.chunk_bounds, page.chunks * chunk_bounds_bytes, gpu::use::storage, "the objects' bounds",
                  page.chunk_bounds.size);
    if (changes.positions.any() || changes.bases.any() || changes.states.any()) {
      upload_page(scene, changes, index, appearances, commands);
      ++page.version;
    }
    if (bounds_changed) {
      run(refresh_kernel, page, page.chunks, appearances, commands);
    }
  }
}

void ObjectPages::upload_page(const detail::SceneState& scene, const detail::Changes& changes, std::uint32_t page_index,
                              const AppearanceTable& appearances, gpu::Commands& commands) {
  constexpr std::uint32_t chunk_words_at_most =
      chunk_header_words + (chunk_slots * (position_words + basis_words + state_words));
  constexpr std::uint64_t packet_words = (gpu::Commands::piece_bytes / sizeof(std::uint32_t)) - chunk_words_at_most;
  Page& page = pages_[page_index];
  const std::uint32_t end = (page_index * page_chunks_) + page.chunks;
  for (std::uint32_t chunk = page_index * page_chunks_; chunk < end;) {
    changed_.clear();
    std::uint32_t value_words = 0;
    for (; chunk < end && value_words + (changed_.size() * chunk_header_words) <= packet_words; ++chunk) {
      const std::uint32_t words = (count_in(changes.positions, chunk) * position_words) +
                                  (count_in(changes.bases, chunk) * basis_words) +
                                  (count_in(changes.states, chunk) * state_words);
      if (words > 0) {
        changed_.push_back({chunk, value_words});
        value_words += words;
      }
    }
    if (!changed_.empty()) {
      stage_packet(scene, changes, value_words, commands);
      run(apply_kernel, page, static_cast<std::uint32_t>(changed_.size()), appearances, commands);
      commands.relieve();
    }
  }
}

void ObjectPages::stage_packet(const detail::SceneState& scene, const detail::Changes& changes,
                               std::uint32_t value_words, gpu::Commands& commands) {
  const auto header_words = static_cast<std::uint32_t>(changed_.size() * chunk_header_words);
  const std::uint64_t bytes = std::uint64_t{header_words + value_words} * sizeof(std::uint32_t);
  commands.grow(packet_, bytes, gpu::use::storage, "changed objects");
  const std::span<std::byte> packet = commands.stage(packet_, 0, bytes);

  const auto jobs = divide_up(header_words + value_words, words_for_a_job);
  const std::size_t grain = divide_up(static_cast<std::uint32_t>(changed_.size()), jobs);
  parallel_for(*scene.options.jobs, changed_.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const std::uint32_t chunk = changed_[index].chunk;
      const ChunkHeader header{
          chunk % page_chunks_,
          header_words + changed_[index].first_word,
          {changes.positions.words(chunk), changes.bases.words(chunk), changes.states.words(chunk)}};
      std::memcpy(&packet[index * sizeof header], &header, sizeof header);
      write_values(scene.nodes, changes, chunk, &packet[header.first_word * sizeof(std::uint32_t)]);
    }
  });
}

void ObjectPages::run(const Kernel& kernel, Page& page, std::uint32_t chunks, const AppearanceTable& appearances,
                      gpu::Commands& commands) {
  gpu::ComputePass pass = commands.compute("upload");
  pass.bind(0, kit_.group(page.group, changes_layout,
                          {packet_, appearances.shapes().buffer(), page.objects, page.chunk_bounds}));
  pass.dispatch(kit_.pipeline(kernel), chunks);
}

std::uint64_t ObjectPages::bytes() const {
  std::uint64_t total = packet_.size;
  for (const Page& page : pages_) {
    total += page.objects.size + page.chunk_bounds.size;
  }
  return total;
}

}  // namespace myriad::render
