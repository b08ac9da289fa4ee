#pragma once

#include "render/output/target_pool.hpp"
#include "render/redraw_tracker.hpp"
#include "render/report/frame_report.hpp"

namespace myriad::render {

/// What a view remembers from frame to frame.
struct ViewState {
  std::uint64_t mirror_serial = 0;  ///< With another mirror, `kept` starts afresh.
  ResourceStore kept;               ///< What passes keep for Lifetime::view.
  RedrawTracker redraws;
  std::uint64_t frames = 0;
  std::vector<PooledTexture> targets;
  std::shared_ptr<FrameReport> report;  ///< The newest that the GPU has finished.

  void follow(std::uint64_t serial) {
    if (std::exchange(mirror_serial, serial) != serial) {
      kept = {};
    }
  }
};

}  // namespace myriad::render
