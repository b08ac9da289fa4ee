#include "render/mirror/played_poses.hpp"

#include "scene/parts.hpp"
#include "scene/rigs/rigs.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout choose_layout{{Slot::uniform}, {Slot::read}, {Slot::write}, {Slot::read},
                           {Slot::read},    {Slot::read}, {Slot::read}};
const Layout sample_layout{{Slot::uniform}, {Slot::read}, {Slot::read}, {Slot::read}, {Slot::read}, {Slot::write}};
const Kernel choose_kernel{"choose_poses.wgsl", "main", {&choose_layout}};
const Kernel sample_kernel{"sample_poses.wgsl", "main", {&sample_layout}};

static_assert(rig::most_links == workgroup_size, "choose_poses.wgsl counts the other kernel's workgroups");

constexpr std::array<std::uint32_t, 4> none_seen{0, 1, 1, 0};
/// One dispatch chooses among them.
constexpr std::uint32_t most_players = 65535 * workgroup_size;

/// Rounded up, so that a loop that ends exactly now has begun again. It wraps at 2^32.
glm::uvec2 fixed_point(double value) {
  const double wrapped = std::isfinite(value) ? std::fmod(value, 0x1p32) : 0;
  const double whole = std::floor(wrapped);
  const std::uint64_t units = (static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)) << 32U) +
                              static_cast<std::uint64_t>(std::ceil((wrapped - whole) * 0x1p32));
  return {static_cast<std::uint32_t>(units), static_cast<std::uint32_t>(units >> 32U)};
}

GpuLayer layer_of(const detail::Playing& clip, std::uint32_t place) {
  const bool loops = clip.loop && clip.duration > 0;
  return {.rate = fixed_point(loops ? clip.speed / clip.duration : 0),
          .phase = fixed_point(loops ? clip.time / clip.duration : 0).x,
          .clip = place,
          .time = static_cast<float>(clip.time_after(0)),
          .speed = static_cast<float>(std::clamp(clip.speed, -1e18, 1e18)),
          .duration = static_cast<float>(clip.duration),
          .weight = clip.weight,
          .faded_weight = clip.faded_weight};
}

/// Puts the values in the range, which moves if its length is another.
template <class Row>
Range refill(GpuTable<Row>& table, Range range, std::span<const Row> values) {
  if (range.count != values.size()) {
    table.free(range);
    range = table.allocate(static_cast<std::uint32_t>(values.size()));
  }
  for (std::uint32_t index = 0; index < range.count; ++index) {
    table.set(range.first + index, values[index]);
  }
  return range;
}

}  // namespace

std::optional<GpuPlayer> PlayedPoses::describe(const detail::SceneState& scene, std::uint32_t node) {
  const detail::Deformer* deformer = scene.rigs->deformers.find(scene.nodes.deformers[node]);
  const detail::Rig* player = deformer != nullptr ? scene.rigs->players.find(deformer->rig) : nullptr;
  if (player == nullptr || !player->running || !player->held.empty() || !deformer->held_weights.empty() ||
      deformer->size == detail::PoseSize{} || players_.allocated_end() == most_players) {
    return std::nullopt;
  }
  const std::optional<std::uint32_t> rig_place = clips_.rig_at(deformer->asset, deformer->skin, deformer->bone);
  if (!rig_place) {
    return std::nullopt;
  }
  for (const detail::Playing& clip : player->playing) {
    const std::optional<std::uint32_t> place = clips_.clip_at(deformer->asset, clip.clip);
    if (!place) {
      return std::nullopt;
    }
    described_layers_.push_back(layer_of(clip, *place));
  }
  detail::for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) { described_parts_.push_back(slot); });
  return GpuPlayer{.since = fixed_point(player->since),
                   .rig = *rig_place,
                   .weights = deformer->size.weights,
                   .fade_left = static_cast<float>(player->fade_left)};
}

bool PlayedPoses::assign(const detail::SceneState& scene, std::uint32_t node, std::uint32_t first_row) {
  described_layers_.clear();
  described_parts_.clear();
  const std::optional<GpuPlayer> described = describe(scene, node);
  Range row{rows_[node], 1};
  if (!described && row.first == detail::none) {
    return false;
  }
  const GpuPlayer before = row.first != detail::none ? players_[row.first] : GpuPlayer{};
  GpuPlayer now = described.value_or(GpuPlayer{});
  described_layers_.resize(described ? described_layers_.size() : 0);
  const Range layers = refill<GpuLayer>(layers_, {before.first_layer, before.layers}, described_layers_);
  const Range parts = refill<std::uint32_t>(parts_, {before.first_part, before.parts}, described_parts_);
  now.pose = first_row;
  now.first_layer = layers.first;
  now.layers = layers.count;
  now.first_part = parts.first;
  now.parts = parts.count;
  row = row.first != detail::none ? row : players_.allocate(1);
  players_.set(row.first, now);
  rows_.set(node, described ? row.first : detail::none);
  if (!described) {
    players_.free(row);
  }
  return described.has_value();
}

void PlayedPoses::upload(gpu::Commands& commands) {
  clips_.upload(commands);
  players_.upload(commands);
  layers_.upload(commands);
  parts_.upload(commands);
  if (players_.allocated_end() > 0) {  // here, so that `prepare` builds them
    cache_.pipeline(choose_kernel);
    cache_.pipeline(sample_kernel);
  }
}

void PlayedPoses::evaluate(const PoseTable::Sight& sight, double time, const ObjectPages& objects,
                           const AppearanceTable& appearances, const gpu::Buffer& deforms, gpu::Commands& commands) {
  const std::uint32_t players = players_.allocated_end();
  commands.grow(sight_, sizeof(GpuSight), gpu::use::uniform, "the players");
  commands.grow(volumes_, sight.volumes.size() * sizeof(Planes), gpu::use::storage, "the players");
  commands.grow(seen_, sizeof none_seen + (players * sizeof(std::uint32_t)), gpu::use::storage | gpu::use::indirect,
                "the players");
  commands.write(volumes_, 0, std::span{sight.volumes});
  commands.write(seen_, none_seen);
  const SplitPosition origin{sight.origin};
  GpuSight uniforms{.origin_high = origin.high,
                    .layers = sight.layers,
                    .origin_low = origin.low,
                    .now = fixed_point(time),
                    .volumes = sight.everything ? 0 : static_cast<std::uint32_t>(sight.volumes.size()),
                    .players = players,
                    .page_slots = objects.page_slots(),
                    .threads = clips_.most_links()};
  for (const ObjectPages::Page& page : objects.pages()) {
    commands.write(sight_, uniforms);
    uniforms.first_slot += uniforms.page_slots;
    gpu::ComputePass pass = commands.compute("pose");
    pass.bind(0, cache_.group(choose_group_, choose_layout,
                              {sight_, players_.buffer(), seen_, parts_.buffer(), page.objects,
                               appearances.shapes().buffer(), volumes_}));
    pass.dispatch(cache_.pipeline(choose_kernel), divide_up(players, workgroup_size));
  }
  gpu::ComputePass pass = commands.compute("pose");
  pass.bind(0, cache_.group(sample_group_, sample_layout,
                            {sight_, players_.buffer(), seen_, layers_.buffer(), clips_.buffer(), deforms}));
  pass.dispatch_indirect(cache_.pipeline(sample_kernel), seen_);
}

void PlayedPoses::count(MemoryUse& use) const {
  use.geometry += clips_.buffer().size;
  use.objects += players_.buffer().size + layers_.buffer().size + parts_.buffer().size + seen_.size;
}

}  // namespace myriad::render
