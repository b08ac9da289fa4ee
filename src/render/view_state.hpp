#pragma once

#include "render/output/target_pool.hpp"
#include "render/post/post_chain.hpp"
#include "render/redraw_tracker.hpp"
#include "render/report/frame_report.hpp"
#include "render/shadows/shadow_maps.hpp"
#include "render/visibility/occlusion_policy.hpp"

namespace myriad::render {

/// What a view remembers from frame to frame.
struct ViewState {
  /// Of one scene on one renderer. A view that is drawn with another starts afresh.
  struct Memory {
    std::uint64_t scene_serial = 0;
    std::uint64_t frames = 0;
    std::vector<PageHistory> history;
    SortedList sorted;
    std::optional<Viewpoint> frozen;
    std::optional<Viewpoint> previous;
    ShadowMaps shadows;
    PostHistory post;
    std::array<gpu::CachedBindGroup, 2> frame_groups;  ///< Before and after the copy for glass.
    std::shared_ptr<OcclusionPolicy> occlusion = std::make_shared<OcclusionPolicy>();
  } memory;

  RedrawTracker redraws;
  std::uint64_t frames = 0;
  std::vector<PooledTexture> targets;
  std::shared_ptr<FrameReport> report;  ///< The newest that the GPU has finished.
};

}  // namespace myriad::render
