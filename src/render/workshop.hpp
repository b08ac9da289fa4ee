#pragma once

#include "render/forward/forward_pass.hpp"
#include "render/output/target_pool.hpp"
#include "render/report/draw_tally.hpp"
#include "render/report/timeline.hpp"
#include "render/visibility/depth_pyramid.hpp"
#include "render/visibility/occluders.hpp"
#include "render/visibility/visibility.hpp"

namespace myriad::render {

/// What a renderer holds for one scene.
struct SceneResources {
  SceneResources(Kit& kit, std::shared_ptr<detail::Changes> subscription);

  std::uint64_t serial;  ///< Never reused.
  std::shared_ptr<detail::Changes> changes;
  SceneMirror mirror;
  Visibility visibility;
  ForwardPass forward;
  std::shared_ptr<const BatchNotes> notes;  ///< Made only for statistics.
  std::uint64_t notes_version = 0;
};

/// All that a renderer owns.
class Workshop {
 public:
  explicit Workshop(gpu::Context& device);

  /// Brings the scene's copy up to date, and calls `work(resources, timeline, commands)` to record the rest; then
  /// returns what `work` does. After an error the copy is dropped, since part of its upload may be lost, and the next
  /// call starts over.
  template <class Work>
  auto record(detail::SceneState& scene, WGPUCommandEncoderImpl* encoder, bool timed, const Work& work) {
    try {
      gpu::Commands commands{context, staging, encoder};
      Timeline timeline{timed, commands};
      return work(update(scene, timeline, commands), timeline, commands);
    } catch (...) {
      scenes_.erase(scene.id);
      has_constants_ = false;
      throw;
    }
  }

  gpu::Context& context;
  gpu::Staging staging;
  Kit kit;
  TargetPool targets;
  DepthPyramid pyramid;
  OccluderPass occluders;

 private:
  SceneResources& update(detail::SceneState& scene, Timeline& timeline, gpu::Commands& commands);

  std::map<std::uint32_t, std::unique_ptr<SceneResources>> scenes_;
  bool has_constants_ = false;
};

}  // namespace myriad::render
