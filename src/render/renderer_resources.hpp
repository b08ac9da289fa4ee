#pragma once

#include "gpu/handed_over.hpp"
#include "render/forward/draw_encoder.hpp"
#include "render/lamps/lamp_clusters.hpp"
#include "render/output/target_pool.hpp"
#include "render/post/post_chain.hpp"
#include "render/report/draw_tally.hpp"
#include "render/report/timeline.hpp"
#include "render/visibility/depth_pyramid.hpp"
#include "render/visibility/occluders.hpp"
#include "render/visibility/visibility.hpp"

namespace myriad::render {

/// What a renderer holds for one scene.
struct SceneResources {
  SceneResources(PipelineCache& cache, std::shared_ptr<detail::Changes> subscription);

  std::uint64_t serial;              ///< Never reused.
  std::uint64_t version = 0;         ///< Rises with each set of changes.
  std::uint64_t textures_drawn = 0;  ///< Rises each time that a view draws into one of the scene's textures.
  std::shared_ptr<detail::Changes> changes;
  SceneMirror mirror;
  Visibility visibility;
  Visibility depth_visibility;
  Drawables drawables;
  gpu::CachedBindGroup depth_frame_group;
  std::shared_ptr<const BatchNotes> notes;  ///< Made only for statistics.
  std::uint64_t notes_version = 0;
};

/// All that a renderer owns.
class RendererResources {
 public:
  explicit RendererResources(gpu::Context& device);

  /// Brings the scene's copy up to date, and calls `work(resources, timeline, commands)` to record the rest; then
  /// returns what `work` does. After an error the copy is dropped, since part of its upload may be lost, and the next
  /// call starts over.
  template <class Work>
  auto record(detail::SceneState& scene, WGPUCommandEncoderImpl* encoder, bool timed, const Work& work) {
    updated_.clear();
    try {
      gpu::Commands commands{context, staging, encoder};
      Timeline timeline{timed, commands};
      return work(update(scene, timeline, commands), timeline, commands);
    } catch (...) {
      for (const std::uint32_t id : updated_) {
        scenes_.erase(id);
      }
      has_constants_ = false;
      throw;
    }
  }

  /// Inside `record`'s work: brings another scene up to date too.
  SceneResources& update(detail::SceneState& scene, Timeline& timeline, gpu::Commands& commands);

  /// Null for a scene that has not been drawn.
  [[nodiscard]] const SceneResources* find(const detail::SceneState& scene) const;

  gpu::Context& context;
  gpu::Staging staging;
  gpu::HandedOver handed_over;
  PipelineCache cache;
  ViewTable views;
  TargetPool targets;
  DepthPyramid pyramid;
  OccluderPass occluders;
  Program program;
  LampClusters clusters;
  PostChain post;
  // Bound by frames with no shadows.
  gpu::Buffer no_shadows;
  gpu::Texture no_shadow_maps;

 private:
  std::vector<std::uint32_t> updated_;
  std::map<std::uint32_t, std::unique_ptr<SceneResources>> scenes_;
  bool has_constants_ = false;
};

}  // namespace myriad::render
