#pragma once

#include "render/forward/fills.hpp"
#include "render/mirror/scene_mirror.hpp"
#include "render/output/frame_attachments.hpp"
#include "render/raster/crowding.hpp"
#include "render/raster/routes.hpp"

namespace myriad::render {

/// Adds what a world's lights and surroundings decide to an output of colour.
void add_lighting(OutputKey& output, const WorldLook& world, const Ambience& scene, const ViewSettings& settings);
[[nodiscard]] std::optional<Fill> sky_of(const WorldLook& world, const Ambience& scene, const ViewSettings& settings);
/// Fills in what a view takes from its world, its scene and its output.
void describe_lighting(FrameUniforms& uniforms, const WorldLook& world, const SceneMirror& mirror,
                       const ViewSettings& settings, const OutputKey& output);

/// Which passes and shader variants a scene, a view's settings and a destination call for. It follows what the scene
/// holds, and not what is in sight, so after `prepare` turning the camera never builds a pipeline.
struct FramePlan {
  /// For frames before and after pipelines that compile in the background.
  struct Overrides {
    const OutputKey* lighting;  ///< Its kinds of lighting stand for the world's.
    bool has_glass;
  };

  FramePlan(const SceneMirror& mirror, const WorldLook& look, const ViewSettings& settings,
            const Destination& destination, PipelineCache& cache, const Crowding& crowding,
            const Overrides& overrides = {});

  /// Of the pass that sums blended surfaces.
  [[nodiscard]] OutputKey weighted_output() const;

  /// Of the depth that culling and effects read.
  [[nodiscard]] std::uint32_t depth_samples() const { return attachments.needs_flat_depth() ? 1 : output.samples(); }

  [[nodiscard]] std::uint64_t samples() const {
    return std::uint64_t{attachments.picture().width} * attachments.picture().height * output.samples();
  }

  WorldLook world;
  FrameAttachments attachments;
  OutputKey output;
  bool may_occlude = false;
  bool caps = false;
  bool order_independent = false;
  bool sorts_on_gpu = false;  ///< The blended parts are many, and one multi-draw can take them all.
  std::optional<Fill> sky;
  bool may_compute = false;       ///< Whether kernels may do what the rasteriser would.
  bool follows_crowding = false;  ///< Whether that chose the rasteriser.
  RasterRoutes routes;
  RasterRoutes shadow_routes;   ///< It takes all or nothing.
  RasterRoutes blended_routes;  ///< So does this.

 private:
  void plan_routes(const SceneMirror& mirror, const ViewSettings& settings, const gpu::Capabilities& device,
                   const Crowding& crowding);
};

}  // namespace myriad::render
