#pragma once

#include "render/drawable.hpp"

namespace myriad::render {

/// A pixel has three sums, and a bit for each that has overflowed. Shared with WGSL.
namespace particle_sum {
inline constexpr std::uint32_t words = 4;
inline constexpr float one = 262144;
}  // namespace particle_sum

/// Shared with WGSL.
struct GpuSpriteRun {
  std::uint32_t first_sprite = 0;
  std::uint32_t count = 0;
  std::uint32_t leftover_word = 0;
};

/// One emitter's share of the sprites.
struct SpriteRun {
  std::uint32_t first_sprite = 0;
  std::uint32_t count = 0;
  bool additive = false;
  gpu::TextureView texture;  ///< Empty for dots.
};

/// Adds up small additive particles in a kernel, which takes a tenth of the time that a server card's rasteriser does.
/// Sums are integers, so their order does not matter. The large ones are left to the hardware.
class ParticleSums {
 public:
  explicit ParticleSums(PipelineCache& cache) : cache_{cache} {}

  void build_pipelines(const OutputKey& output, bool textured);
  void clear() { taken_.clear(); }
  void release() {
    sums_ = {};
    draw_group_ = {};
  }
  /// Takes the largest emitters of the stretch of `order` that has most particles and nothing but additive emitters.
  /// The arguments are as in Drawable::plan_kernels.
  bool plan(std::span<const SpriteRun> runs, std::span<const std::uint32_t> order, std::uint64_t fewest);
  /// Empties the sprites that it adds.
  void add_up(std::span<const SpriteRun> runs, const gpu::Buffer& sprites, const KernelView& view);

  /// For an emitter that it took: which of `leftovers` draws its sprites up to the last large one.
  [[nodiscard]] std::optional<std::uint32_t> leftover_of(std::uint32_t run) const;
  [[nodiscard]] const gpu::Buffer& leftovers() const { return leftovers_; }
  /// In place of the first of those, as they all add.
  void draw(gpu::RenderPass& pass, const OutputKey& output);
  [[nodiscard]] std::uint64_t bytes() const { return sums_.size; }

 private:
  struct Adder {
    gpu::BindLayout layout;
    gpu::ComputePipeline pipeline;
  };
  const Adder& adder(const OutputKey& output, bool textured);
  const gpu::RenderPipeline& draw_pipeline(const OutputKey& output);

  PipelineCache& cache_;
  std::vector<std::uint32_t> taken_;
  std::map<std::uint64_t, Adder> adders_;
  gpu::Buffer runs_;
  gpu::Buffer sums_;
  gpu::Buffer leftovers_;
  gpu::CachedBindGroup draw_group_;
};

}  // namespace myriad::render
