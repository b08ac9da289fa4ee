#include "render/mirror/object_packet.hpp"

#include <bit>

#include "base/parallel.hpp"
#include "render/mirror/object_pages.hpp"
#include "scene/prefetch.hpp"

namespace myriad::render {
namespace {

using detail::chunk_slots;
using detail::DirtySet;

constexpr std::uint32_t words_for_a_job = 1 << 16;
constexpr std::size_t chunks_ahead = 6;
constexpr std::uint32_t most_scattered_words = 384;

// A chunk's values are its changed positions, then bases, then states, then extras.
struct ChunkHeader {
  std::uint32_t chunk;
  std::uint32_t first_word;
  std::array<DirtySet::Words, 3> masks;
};
static_assert(sizeof(ChunkHeader) == 104 && sizeof(SplitPosition) == 24 && sizeof(Mat3) == 36);

static_assert(max_worlds < 1U << (32 - object::world_shift));

ObjectState state_of(const ObjectPacket::Source& source, std::uint32_t slot) {
  const detail::NodeTable& nodes = source.scene.nodes;
  const std::uint32_t layers = drawn_layers(nodes, slot);
  if (layers == 0) {
    return {};
  }
  const std::uint32_t owner = nodes.owner(slot);
  return {.color = nodes.colors[owner],
          .appearance = nodes.appearances[slot],
          .layers = layers,
          .flags = object_flags(nodes, owner),
          .id = owner + 1,
          .label = nodes.labels[owner],
          .world_and_displacement =
              (nodes.worlds[slot] << object::world_shift) |
              static_cast<std::uint32_t>(std::ceil(nodes.displacements[owner] * object::displacement_steps)),
          .pose = source.poses.first_row(owner)};
}

GpuExtra extra_of(const detail::SceneState& scene, std::uint32_t slot) {
  const std::uint32_t owner = scene.nodes.owner(slot);
  GpuExtra extra{scene.nodes.customs[owner] - default_custom};
  if (const detail::Sprite* sprite = scene.sprites.find(scene.nodes.sprites[owner])) {
    const SpriteSheet& run = sprite->run;
    extra.cells = {run.columns, run.rows, run.first_frame,
                   sprite->frames() | (sprite->clips ? sprite_flag::on_scene_clock : 0) |
                       (sprite->loops() ? 0 : sprite_flag::plays_once)};
    const double seconds = sprite->clips ? epochs_of(scene).x - sprite->started : epochs_of(scene).y;
    const double passed = seconds * run.frame_rate;
    extra.timing = {run.frame_rate,
                    sprite->loops() ? std::fmod(passed, sprite->frames()) : std::clamp(passed, -1e9, 1e9), run.scroll};
    extra.scrolled = {std::fmod(seconds * run.scroll.x, 2.0 * run.columns),
                      std::fmod(seconds * run.scroll.y, 2.0 * run.rows)};
  }
  return extra;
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

void write_values(const ObjectPacket::Source& source, std::uint32_t chunk, std::byte* out) {
  const detail::NodeTable& nodes = source.scene.nodes;
  if (source.kind == ObjectPacket::Poses::local) {
    out = write_section(source.positions, chunk, out,
                        [&](auto slot) { return SplitPosition{nodes.cores[slot].position}; });
    out = write_section(source.bases, chunk, out, [&](auto slot) { return nodes.local_basis(slot); });
    write_section(source.states, chunk, out, [&](auto slot) {
      return ObjectState{.pose = nodes.rides(slot) ? nodes.carrier_indices[nodes.links[slot].parent] + 1 : 0};
    });
    return;
  }
  if (source.kind == ObjectPacket::Poses::earlier) {
    const detail::EarlierPoses& earlier = source.scene.interpolation;
    out =
        write_section(source.positions, chunk, out, [&](auto slot) { return SplitPosition{earlier.positions[slot]}; });
    write_section(source.bases, chunk, out, [&](auto slot) { return earlier.bases[slot]; });
    return;
  }
  out =
      write_section(source.positions, chunk, out, [&](auto slot) { return SplitPosition{nodes.world_position(slot)}; });
  out = write_section(source.bases, chunk, out, [&](auto slot) { return nodes.world_basis(slot); });
  out = write_section(source.states, chunk, out, [&](auto slot) { return state_of(source, slot); });
  if (source.extras) {
    write_section(source.states, chunk, out, [&](auto slot) { return extra_of(source.scene, slot); });
  }
}

/// A few changes in a chunk lie too far apart for the processor to see them coming.
void prefetch_if_scattered(const ObjectPacket::Source& source, std::uint32_t chunk, std::uint32_t words) {
  if (words <= most_scattered_words) {
    source.states.for_each_in(chunk, [&](std::uint32_t slot) { detail::prefetch_slot(source.scene.nodes, slot); });
    source.positions.for_each_in(chunk, [&](std::uint32_t slot) { detail::prefetch(source.scene.nodes.cores[slot]); });
  }
}

constexpr std::uint32_t words_in(std::size_t bytes) {
  return static_cast<std::uint32_t>(bytes / sizeof(std::uint32_t));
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

ObjectPacket::ObjectPacket(gpu::Context& context)
    : buffer_{context.create_buffer(0, gpu::use::storage, "changed objects")} {}

std::uint32_t ObjectPacket::upload(const Source& source, std::uint32_t& chunk, Range page_chunks,
                                   gpu::Commands& commands) {
  const std::size_t state_bytes = sizeof(ObjectState) + (source.extras ? sizeof(GpuExtra) : 0);
  const std::size_t chunk_bytes_at_most =
      sizeof(ChunkHeader) + (chunk_slots * (sizeof(SplitPosition) + sizeof(Mat3) + state_bytes));
  changed_.clear();
  std::size_t value_bytes = 0;
  for (; chunk < page_chunks.end() &&
         value_bytes + (changed_.size() * sizeof(ChunkHeader)) + chunk_bytes_at_most <= gpu::Commands::piece_bytes;
       ++chunk) {
    const std::size_t bytes = (count_in(source.positions, chunk) * sizeof(SplitPosition)) +
                              (count_in(source.bases, chunk) * sizeof(Mat3)) +
                              (count_in(source.states, chunk) * state_bytes);
    if (bytes > 0) {
      changed_.push_back({chunk, words_in(value_bytes)});
      value_bytes += bytes;
    }
  }
  const auto chunks = static_cast<std::uint32_t>(changed_.size());
  if (chunks == 0) {
    return 0;
  }

  const std::size_t header_bytes = chunks * sizeof(ChunkHeader);
  commands.grow(buffer_, header_bytes + value_bytes, gpu::use::storage, "changed objects");
  const std::span<std::byte> packet = commands.stage(buffer_, 0, header_bytes + value_bytes);
  const std::size_t grain = divide_up(chunks, divide_up(words_in(packet.size()), words_for_a_job));
  parallel_for(*source.scene.options.jobs, chunks, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      if (const std::size_t ahead = index + chunks_ahead; ahead + 1 < end) {
        prefetch_if_scattered(source, changed_[ahead].chunk,
                              changed_[ahead + 1].first_word - changed_[ahead].first_word);
      }
      const std::uint32_t own = changed_[index].chunk;
      const ChunkHeader header{own - page_chunks.first,
                               words_in(header_bytes) + changed_[index].first_word,
                               {source.positions.words(own), source.bases.words(own), source.states.words(own)}};
      std::memcpy(&packet[index * sizeof header], &header, sizeof header);
      write_values(source, own, &packet[header.first_word * sizeof(std::uint32_t)]);
    }
  });
  return chunks;
}

}  // namespace myriad::render
