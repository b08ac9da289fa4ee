#pragma once

#include "render/mirror/clip_table.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/resource_store.hpp"

namespace myriad::render {

// Times and rates have 32 bits after the point and 32 before, the low word first, so they stay exact in a long run.

/// A deformed node whose clips are running. Shared with WGSL.
struct GpuPlayer {
  glm::uvec2 since{0};
  std::uint32_t rig = 0;   ///< In the ClipTable.
  std::uint32_t pose = 0;  ///< Its first row in deform.wgsl.
  std::uint32_t first_part = 0;
  std::uint32_t parts = 0;  ///< 0 in a free row.
  std::uint32_t first_layer = 0;
  std::uint32_t layers = 0;
  std::uint32_t weights = 0;  ///< How many morph targets its meshes have.
  float fade_left = 0;
  bool operator==(const GpuPlayer&) const = default;
};

/// One of its clips, at `since`. Shared with WGSL.
struct GpuLayer {
  glm::uvec2 rate{0};       ///< Loops a second, or 0 if it does not loop.
  std::uint32_t phase = 0;  ///< The part of a loop.
  std::uint32_t clip = 0;   ///< In the ClipTable.
  float time = 0;
  float speed = 0;
  float duration = 0;
  float weight = 0;
  float faded_weight = 0;
  float padding = 0;
  bool operator==(const GpuLayer&) const = default;
};

/// Shared with WGSL.
struct GpuSight {
  Vec3 origin_high{0};
  std::uint32_t layers = 0;
  Vec3 origin_low{0};
  std::uint32_t zero = 0;  ///< As in split_position.wgsl.
  glm::uvec2 now{0};
  std::uint32_t volumes = 0;  ///< 0 if all is seen.
  std::uint32_t players = 0;
  std::uint32_t first_slot = 0;  ///< Of the page.
  std::uint32_t page_slots = 0;
  std::uint32_t threads = 0;  ///< For each player.
  float padding = 0;
};

/// The poses that kernels work out from the scene's clock, in each frame and for the nodes in sight. While their clips
/// just run, nothing is uploaded for them.
class PlayedPoses {
 public:
  static constexpr Lifetime lifetime = Lifetime::scene;
  explicit PlayedPoses(PipelineCache& cache) : cache_{cache}, clips_{cache.context().capabilities()} {}

  /// Takes over a node's pose if it can, and says whether it has. Those that are still, or partly set by hand, stay
  /// with the CPU. `first_row` is as in PoseTable.
  bool assign(const detail::SceneState& scene, std::uint32_t node, std::uint32_t first_row);
  /// After some calls of `assign`.
  void upload(gpu::Commands& commands);
  void evaluate(const PoseTable::Sight& sight, double time, const ObjectPages& objects,
                const AppearanceTable& appearances, const gpu::Buffer& deforms, gpu::Commands& commands);
  void count(MemoryUse& use) const;

 private:
  /// None unless all its clips can be sampled here.
  [[nodiscard]] std::optional<GpuPlayer> describe(const detail::SceneState& scene, std::uint32_t node);

  PipelineCache& cache_;
  ClipTable clips_;
  detail::Column<std::uint32_t> rows_{detail::none};  // by slot, in `players_`
  GpuTable<GpuPlayer> players_{"the players"};
  GpuTable<GpuLayer> layers_{"the players' clips"};
  GpuTable<std::uint32_t> parts_{"the players' parts"};  // their slots
  std::vector<GpuLayer> described_layers_;
  std::vector<std::uint32_t> described_parts_;
  gpu::Buffer sight_;
  gpu::Buffer volumes_;
  gpu::Buffer seen_;  // the arguments of a dispatch, a count, and rows of `players_`
  gpu::CachedBindGroup choose_group_;
  gpu::CachedBindGroup sample_group_;
};

}  // namespace myriad::render
