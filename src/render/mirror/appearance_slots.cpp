#include "render/mirror/appearance_slots.hpp"

#include "render/mirror/gpu_table.hpp"

namespace myriad::render {

std::optional<detail::DirtySet> AppearanceSlots::few_users_of(const detail::SceneState& scene,
                                                              const detail::DirtySet& appearances) {
  const detail::NodeTable& nodes = scene.nodes;
  std::size_t users = 0;
  appearances.for_each([&](std::uint32_t index) {
    const detail::Appearance* appearance = scene.appearances.find(index);
    users += appearance != nullptr ? appearance->users : 0;
  });
  if (users > std::max(2048U, nodes.size() / detail::chunk_slots)) {
    return {};
  }
  detail::DirtySet slots;
  if (users == 0) {
    return slots;
  }
  std::exchange(unlisted_, {}).for_each([&](std::uint32_t slot) {
    if (const std::uint32_t index = nodes.appearances[slot]; index != detail::none) {
      std::vector<std::uint32_t>& chunks = grown_to(chunks_, index);
      if (chunks.empty() || chunks.back() != slot / detail::chunk_slots) {
        chunks.push_back(slot / detail::chunk_slots);
      }
      if (chunks.size() / 2 > std::min(scene.appearances[index].users, nodes.size() / detail::chunk_slots) + 8) {
        collect(nodes, index, slots);
        slots.clear();
      }
    }
  });
  appearances.for_each([&](std::uint32_t index) { collect(nodes, index, slots); });
  return slots;
}

void AppearanceSlots::collect(const detail::NodeTable& nodes, std::uint32_t appearance, detail::DirtySet& slots) {
  std::vector<std::uint32_t>& chunks = grown_to(chunks_, appearance);
  std::ranges::sort(chunks);
  chunks.erase(std::ranges::unique(chunks).begin(), chunks.end());
  std::erase_if(chunks, [&](std::uint32_t chunk) {
    bool any = false;
    const std::uint32_t end = std::min((chunk + 1) * detail::chunk_slots, nodes.size());
    for (std::uint32_t slot = chunk * detail::chunk_slots; slot < end; ++slot) {
      if (nodes.appearances[slot] == appearance) {
        slots.mark(slot);
        any = true;
      }
    }
    return !any;
  });
}

}  // namespace myriad::render
