#pragma once

#include "render/frame_uniforms.hpp"
#include "render/output/target_pool.hpp"
#include "render/pipeline_cache.hpp"
#include "render/post/post_history.hpp"
#include "render/post/post_programs.hpp"
#include "render/report/timeline.hpp"

namespace myriad::render {

/// What a view's effects ask of the frame that they work on.
struct PostNeeds {
  bool any = false;
  bool hdr = false;
  bool depth = false;
  bool surface = false;
  bool temporal = false;             ///< Jitter and motion vectors, in place of MSAA.
  std::uint32_t capture_frames = 1;  ///< How many a capture must draw for its picture to settle.
};

/// Raises an error for effects that are out of range.
[[nodiscard]] PostNeeds needs_of(const Effects& effects);

/// A drawn frame. All but `depth` have the picture's size and one sample.
struct PostInputs {
  const ViewSettings& settings;
  const Viewpoint& viewpoint;  ///< With this frame's jitter.
  /// Linear, with premultiplied alpha, and past the tone curve. With `light`, only what never goes through the curve.
  const gpu::Texture& color;
  const gpu::Texture* light = nullptr;  ///< For `hdr`: see forward/hdr.wgsl.
  /// For `surface`. xy: where the point was in the last frame less where it is, in UV and without jitter, if
  /// `temporal`. z: how much of the pixel is selected. w: the share of its brightness that is ambient or environment
  /// light. All 0 on the background.
  const gpu::Texture* surface = nullptr;
  /// For `depth`. Reversed, and maybe multisampled, with a stencil, or larger: the picture is `viewport` of it.
  const gpu::Texture* depth = nullptr;
  Rect viewport;
  DMat4 previous_clip_from_eye{1};  ///< For `temporal`: from this frame's eye space, without jitter.
  double metres_per_unit = 1;
  double time = 0;
  Repeat repeat = Repeat::no;
  /// If set, the last pass may draw straight into this, which has the picture's size and takes linear colour.
  const gpu::Texture* direct = nullptr;
};

/// Runs views' effects.
class PostChain {
 public:
  static constexpr Lifetime lifetime = Lifetime::renderer;

  explicit PostChain(PipelineCache& cache) : cache_{cache}, programs_{cache} {}

  /// In pixels, right and down, for the view's next frame.
  [[nodiscard]] static Vec2 jitter(const PostHistory& history);
  void build_pipelines(const ViewSettings& settings, gpu::Format direct, std::uint32_t depth_samples);
  /// Returns the finished picture, as `inputs.color` is without `light`; or null, if it is in `inputs.direct`.
  [[nodiscard]] const gpu::Texture* run(const PostInputs& inputs, PostHistory& history, const FrameTargets& pooled,
                                        Timeline& timeline, gpu::Commands& commands);

 private:
  /// Compiles the passes that the picture needs, and takes those that cannot run out of `passes`. The last one draws in
  /// the format `direct`, if there is one and that pays.
  PassPlan plan_working(std::vector<PostPass>& passes, gpu::Format direct, bool multisampled_depth);
  void upload_uniforms(const PostInputs& inputs, std::span<const PostPass> passes, const PassPlan& plan,
                       gpu::Commands& commands);

  PipelineCache& cache_;
  PostPrograms programs_;
  std::vector<gpu::Buffer> uniforms_;  // for each step of a plan
};

}  // namespace myriad::render
