#pragma once

#include "render/frame_inputs.hpp"
#include "render/frame_plan.hpp"
#include "render/visibility/flat_depth.hpp"
#include "render/visibility/occlusion_feedback.hpp"

namespace myriad::render {

/// A frame while it is recorded: its inputs, and what each pass leaves for later ones.
struct Frame : FrameInputs {
  explicit Frame(const FrameInputs& inputs);

  /// Group 0 of passes that shade.
  [[nodiscard]] const gpu::BindGroup& frame_group() const;
  /// Whether the GPU culls and lists any parts.
  [[nodiscard]] bool has_lists() const { return !settings.plain && !resources.mirror.objects.pages().empty(); }
  void draw_lists(DrawEncoder& encoder) const;

  ViewState::Memory& memory;
  FramePlan plan;
  std::optional<Viewpoint> previous;  ///< Where the view's last frame looked from.

  // Resource::views.
  Viewpoint drawn_from;  ///< With the jitter. Its uniforms become row 0 of the table of views.
  std::vector<FrameUniforms> shadow_views;
  DMat4 previous_clip_from_eye{1};

  OcclusionPolicy::Decision occlusion;
  OcclusionFeedback feedback;
  gpu::BindGroup cut_solids;    ///< Group 1 of Fill::caps.
  gpu::BindGroup blended_sums;  ///< Group 1 of Fill::average.
  std::optional<FlatDepth> flat_depth;
  const gpu::Texture* readable_depth = nullptr;
  const gpu::Texture* behind_glass = nullptr;
  const gpu::Texture* picture = nullptr;  ///< Finished, and not yet in the destination.
  std::vector<std::uint64_t> shadow_draws;
  std::shared_ptr<FrameReport> report;
};

/// Records one view of a scene that is up to date on the GPU. With statistics, returns its report.
[[nodiscard]] std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs);

/// Builds the pipelines that such a frame needs.
void build_pipelines(const FrameSetup& setup);

}  // namespace myriad::render
