#pragma once

#include "render/drawable.hpp"
#include "render/particles/emitter_rows.hpp"
#include "render/particles/particle_sums.hpp"
#include "render/visibility/item_sort.hpp"

namespace myriad::render {

/// Draws a scene's emitters. It keeps nothing from one frame to the next but its buffers.
/// All emitters share one dispatch and one sort, and have a draw each.
class Particles : public Drawable {
 public:
  explicit Particles(PipelineCache& cache) : cache_{cache}, sums_{cache} {}

  void build_pipelines(const OutputKey& output) override;
  /// Culls, simulates and sorts.
  std::vector<float> prepare(const DrawableView& view) override;
  void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index) override;
  void build_kernels(const OutputKey& output) override;
  bool plan_kernels(std::span<const std::uint32_t> order, std::uint64_t fewest) override {
    return sums_.plan(draws_, order, fewest);
  }
  void run_kernels(const KernelView& view) override { sums_.add_up(draws_, memory_.sprites, view); }
  [[nodiscard]] std::uint64_t bytes() const override;

  struct BoundTexture {
    gpu::TextureView view;
    gpu::CachedBindGroup group;
  };
  // The mirror fills these before each frame.
  std::vector<MirroredEmitter> emitters;
  std::map<std::uint32_t, BoundTexture> textures;
  Vec3 up{0};

 private:
  /// Blended emitters come first.
  struct Counts {
    std::uint32_t sprites = 0;
    std::uint32_t sorted_sprites = 0;
    std::uint32_t sorted_emitters = 0;
  };
  struct Memory {
    gpu::Buffer parameters;
    gpu::Buffer emitters;
    gpu::Buffer points;
    gpu::Buffer sprites;
    gpu::Buffer quad_indices;
    SortLists sort;
    gpu::CachedBindGroup frame_group;
    gpu::CachedBindGroup flight_group;
    gpu::CachedBindGroup draw_group;
  };

  Counts lay_out_draws(gpu::Commands& commands);
  void fit_quad_indices(std::uint32_t quads, gpu::Commands& commands);
  void upload(const Counts& counts, const DrawableView& view);
  void simulate(const Counts& counts, const DrawableView& view);
  const gpu::RenderPipeline& pipeline(const OutputKey& output, bool additive, bool textured);

  PipelineCache& cache_;
  EmitterRows rows_;
  std::vector<SpriteRun> draws_;
  std::vector<gpu::BindGroup> texture_groups_;  // for each of those
  ParticleSums sums_;
  Memory memory_;
};

}  // namespace myriad::render
