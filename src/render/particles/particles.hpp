#pragma once

#include "render/forward/output_key.hpp"
#include "render/particles/emitter_rows.hpp"
#include "render/visibility/item_sort.hpp"

namespace myriad::render {

struct FrameInputs;

/// Draws a scene's emitters. It keeps nothing from one frame to the next but its buffers, so views take turns with it.
/// All emitters share one dispatch and one sort, and have a draw each.
class Particles {
 public:
  explicit Particles(Kit& kit) : kit_{kit} {}

  /// Once a frame, after the frame's uniforms are written and before any render pass; not for data captures. Culls,
  /// simulates and sorts. Returns the depth along the view's axis of each emitter to draw.
  std::vector<float> prepare(const FrameInputs& frame, const Viewpoint& drawn_from);
  /// Draws the index-th of those, in one draw call. Group 0 (frame_layout) is bound; it changes the pipeline, groups 1
  /// and 2, and the index buffer.
  void draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index);
  void build_pipelines(const detail::SceneState& scene, const OutputKey& output);
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Draw {
    std::uint32_t first_sprite = 0;
    std::uint32_t count = 0;
    bool additive = false;
    gpu::BindGroup texture;  ///< Empty for dots.
  };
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
    std::map<std::uint32_t, gpu::CachedBindGroup> texture_groups;
  };

  Counts lay_out_draws(const FrameInputs& frame);
  gpu::BindGroup texture_group(const FrameInputs& frame, const Texture& texture);
  void fit_quad_indices(std::uint32_t quads, gpu::Commands& commands);
  void upload(const Counts& counts, const FrameInputs& frame, const Viewpoint& drawn_from);
  void simulate(const Counts& counts, gpu::Commands& commands);
  const gpu::RenderPipeline& pipeline(const OutputKey& output, bool additive, bool textured);

  Kit& kit_;
  EmitterRows rows_;
  std::vector<Draw> draws_;
  Memory memory_;
};

}  // namespace myriad::render
