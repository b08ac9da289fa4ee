#pragma once

#include "render/mirror/appearance_table.hpp"

namespace myriad::render {

/// Of Object and ChunkBounds in objects.wgsl.
inline constexpr std::uint64_t object_bytes = 96;
inline constexpr std::uint64_t chunk_bounds_bytes = 32;

/// The bits of an object's flags that tell it from the slot's earlier objects.
inline constexpr std::uint32_t epoch_mask = 0x0fffff00;
[[nodiscard]] constexpr std::uint32_t epoch_of(std::uint32_t generation) { return (generation << 8U) & epoch_mask; }

/// The layers that a slot draws on: none if it is free, hidden, or has no part.
[[nodiscard]] inline std::uint32_t drawn_layers(const detail::NodeTable& nodes, std::uint32_t slot) {
  const bool shown = slot < nodes.size() && nodes.has(slot, detail::flag::alive) &&
                     !nodes.has(slot, detail::flag::hidden_in_world) && nodes.appearances[slot] != detail::none;
  return shown ? nodes.layers[nodes.owner(slot)] : 0;
}

[[nodiscard]] std::uint32_t count_in(const detail::DirtySet& set, std::uint32_t chunk);

/// A scene's objects on the GPU, by slot, in as many buffers as the device's limits call for.
class ObjectPages {
 public:
  struct Page {
    std::uint32_t chunks = 0;
    std::uint64_t version = 0;  ///< Of its objects.
    gpu::Buffer objects;
    gpu::Buffer chunk_bounds;
    gpu::CachedBindGroup group;
  };

  explicit ObjectPages(Kit& kit);

  void sync(const detail::SceneState& scene, const detail::Changes& changes, const AppearanceTable& appearances,
            bool bounds_changed, gpu::Commands& commands);

  [[nodiscard]] std::uint32_t page_slots() const { return page_chunks_ * detail::chunk_slots; }
  [[nodiscard]] const std::vector<Page>& pages() const { return pages_; }
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct ChangedChunk {
    std::uint32_t chunk = 0;       ///< In the scene.
    std::uint32_t first_word = 0;  ///< Of its values, after the packet's headers.
  };
  void upload_page(const detail::SceneState& scene, const detail::Changes& changes, std::uint32_t page_index,
                   const AppearanceTable& appearances, gpu::Commands& commands);
  void stage_packet(const detail::SceneState& scene, const detail::Changes& changes, std::uint32_t value_words,
                    gpu::Commands& commands);
  void run(const Kernel& kernel, Page& page, std::uint32_t chunks, const AppearanceTable& appearances,
           gpu::Commands& commands);

  Kit& kit_;
  std::uint32_t page_chunks_;
  std::vector<Page> pages_;
  gpu::Buffer packet_;
  std::vector<ChangedChunk> changed_;
};

}  // namespace myriad::render
