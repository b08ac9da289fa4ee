#pragma once

#include <myriad/material.hpp>

#include "render/mirror/gpu_table.hpp"
#include "render/mirror/interner.hpp"
#include "render/mirror/material_rows.hpp"
#include "render/mirror/vertex_format.hpp"
#include "scene/pool.hpp"

namespace myriad::render {

/// What of a part decides its pipeline. Opaque sorts before masked, so that cut-outs meet a full depth buffer.
struct PipelineKey {
  AlphaMode alpha_mode{};
  bool translucent = false;  ///< Blended by the object's opacity, whatever its alpha mode.
  CullMode cull{};
  bool mirrored = false;
  bool unlit = false;
  std::uint32_t features = 0;
  std::uint32_t shader = detail::none;
  std::uint32_t maps = 0;
  Topology topology{};
  VertexFormat format;
  bool pulled = false;  ///< The vertex shader fetches its own vertices, so that all the batch's meshes are one record.
  auto operator<=>(const PipelineKey&) const = default;

  [[nodiscard]] bool blends() const { return translucent || alpha_mode >= AlphaMode::blended; }
  [[nodiscard]] bool has(std::uint32_t bits) const { return (features & bits) != 0; }
  /// Its fragments may be discarded.
  [[nodiscard]] bool has_holes() const {
    return alpha_mode == AlphaMode::masked || has(feature::object_effects | feature::dithered);
  }
  /// Its order matters.
  [[nodiscard]] bool is_sorted() const { return blends() || has(feature::transmission); }
  [[nodiscard]] bool casts_shadows() const {
    return topology == Topology::triangles && alpha_mode != AlphaMode::additive && !has(feature::catches_shadows);
  }
  /// The compute rasteriser cannot draw it.
  [[nodiscard]] bool needs_hardware() const { return topology == Topology::lines || has(feature::needs_fragments); }
};

/// Parts that agree in this draw together, whatever their meshes, factors, colours and poses.
struct BatchKey {
  PipelineKey pipeline;  // dearest to switch, so it sorts first
  std::uint32_t textures = 0;
  std::uint32_t vertex_slab = 0;
  std::uint32_t index_slab = 0;
  auto operator<=>(const BatchKey&) const = default;

  /// For passes that want depth alone: without all that cannot change it. Both sides of every face count there.
  [[nodiscard]] BatchKey for_depth() const;
};

/// Shared with WGSL.
namespace pulled {
inline constexpr std::uint32_t batch = 0x80000000;  ///< Marks one in Batches::first_draws.
inline constexpr std::uint32_t most_triangles = 32;
inline constexpr std::uint32_t triangles_mask = 0x3f;
inline constexpr std::uint32_t opens_item = 0x40;
}  // namespace pulled

/// What a pulled batch has in place of draw records, after the one that draws them all: a few triangles of an item.
struct PulledChunk {
  std::uint32_t head = 0;  ///< The item's key, with its lowest bits replaced by `opens_item` and a count.
  std::uint32_t slot = 0;
  std::uint32_t material_and_level = 0;
  std::uint32_t first_index = 0;
  std::uint32_t base_vertex = 0;
};
static_assert(sizeof(PulledChunk) == sizeof(gpu::DrawRecord));

/// The batches in use, and where each one's draw records go.
class Batches {
 public:
  struct Placed {
    std::uint32_t id = 0;
    Range draws;
  };

  /// `draws` is the most records or chunks that the GPU could write for this holder.
  std::uint32_t acquire(const BatchKey& key, std::uint32_t draws);
  void release(std::uint32_t id, std::uint32_t draws);
  /// Lays the batches out. None of them needs room for more than `most_draws`.
  void upload(std::uint64_t most_draws, gpu::Commands& commands);

  [[nodiscard]] const BatchKey& key(std::uint32_t id) const { return room_.key(id); }
  [[nodiscard]] const std::map<BatchKey, std::uint32_t>& all() const { return room_.ids(); }
  [[nodiscard]] std::uint32_t id_end() const { return room_.id_end(); }
  /// Those whose draws the GPU writes, in the order of their keys.
  [[nodiscard]] const std::vector<Placed>& on_gpu() const { return placed_; }
  [[nodiscard]] std::uint32_t draw_room() const { return placed_.empty() ? 0 : placed_.back().draws.end(); }
  [[nodiscard]] std::uint64_t chunk_room() const { return chunk_room_; }
  /// Whether any batch has one of these features.
  [[nodiscard]] bool has(std::uint32_t features) const { return (features_ & features) != 0; }
  /// Whether a cut-out, opacity or a user's shader lets materials and textures change the shape of what is drawn.
  [[nodiscard]] bool shaped_by_materials() const { return any_masked_ || has(feature::of_users | feature::dithered); }
  [[nodiscard]] const gpu::Buffer& first_draws() const { return first_draws_.buffer(); }

 private:
  Interner<BatchKey, std::uint64_t> room_;
  std::vector<Placed> placed_;
  GpuTable<std::uint32_t> first_draws_{"the table of batches"};
  std::uint64_t most_draws_ = 0;
  std::uint64_t chunk_room_ = 0;
  std::uint32_t features_ = 0;
  bool any_masked_ = false;
  bool changed_ = true;
};

}  // namespace myriad::render
