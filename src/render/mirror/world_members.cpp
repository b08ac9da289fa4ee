#include "render/mirror/world_members.hpp"

#include "render/mirror/object_pages.hpp"

namespace myriad::render {

void WorldMembers::note(const detail::SceneState& scene, const detail::Changes& changes, bool assets_changed) {
  all_outdated_ = all_outdated_ || assets_changed;
  if (all_outdated_) {
    return;
  }
  changes.states.for_each([&](std::uint32_t slot) {
    if (listed_in_[slot] != detail::none) {
      outdated_.mark(listed_in_[slot]);
      listed_in_.reset(slot);
    }
    if (drawn_layers(scene.nodes, slot) != 0) {
      outdated_.mark(scene.nodes.worlds[slot]);
    }
  });
}

void WorldMembers::update(const detail::SceneState& scene, const AppearanceTable& appearances,
                          gpu::Commands& commands) {
  worlds_.resize(scene.worlds.size() + 1);
  if (std::exchange(all_outdated_, false)) {
    outdated_.mark_first(scene.worlds.size() + 1);
  }
  outdated_.for_each([&](std::uint32_t world) { list(scene, appearances, world); });
  outdated_.clear();
  members_.upload(commands);
}

void WorldMembers::list(const detail::SceneState& scene, const AppearanceTable& appearances, std::uint32_t world) {
  const detail::NodeTable& nodes = scene.nodes;
  slots_.clear();
  if (world == detail::no_world) {
    for (std::uint32_t slot = 0; slot < nodes.size(); ++slot) {
      if (nodes.worlds[slot] == world) {
        slots_.push_back(slot);
      }
    }
  } else if (const detail::WorldAsset* asset = scene.worlds.find(world - 1)) {
    slots_ = asset->slots;
    std::ranges::sort(slots_);  // as a single view has them, so that equal depths go the same way
  }
  std::erase_if(slots_, [&](std::uint32_t slot) { return drawn_layers(nodes, slot) == 0; });

  Listed now{.members = worlds_[world].members, .slots = static_cast<std::uint32_t>(slots_.size())};
  const auto pieces_of = [&](std::uint32_t slot) { return appearances.pieces_of(nodes.appearances[slot]); };
  std::uint32_t count = now.slots;
  for (const std::uint32_t slot : slots_) {
    count += pieces_of(slot).count;
  }
  if (count != now.members.count) {
    members_.free(now.members);
    now.members = members_.allocate(count);
  }
  std::uint32_t next = now.members.first;
  for (const std::uint32_t slot : slots_) {
    listed_in_.set(slot, world);
    members_.set(next++, {slot, detail::none});
    for (std::uint32_t piece = pieces_of(slot).first; piece < pieces_of(slot).end(); ++piece) {
      members_.set(next++, {slot, piece});
    }
    const GpuShape& shape = appearances.shapes()[nodes.appearances[slot]];
    std::uint32_t most_work = 0;
    for (std::uint32_t row = shape.levels().first; row < shape.levels().end(); ++row) {
      const GpuLevel& level = appearances.levels()[row];
      const PipelineKey& key = appearances.batches().key(level.batch).pipeline;
      most_work = std::max(most_work, level.work);
      now.needs_hardware = now.needs_hardware || key.needs_hardware() || shape.has(shape::sorted);
      now.has_points = now.has_points || key.topology == Topology::points;
    }
    now.primitives += most_work;
  }
  worlds_[world] = now;
}

}  // namespace myriad::render
