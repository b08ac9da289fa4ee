#pragma once

#include "render/visibility/occlusion_policy.hpp"
#include "render/visibility/visibility.hpp"

namespace myriad::render {

/// Carries a frame's counts of what occlusion culling hid from the GPU to its view's policy.
class OcclusionFeedback {
 public:
  void read(Phase phase, const std::vector<PageLists>& lists, gpu::Commands& commands);
  /// `known` has all but those counts.
  void deliver(std::shared_ptr<OcclusionPolicy> policy, const OcclusionPolicy::Counts& known, gpu::Commands& commands);

 private:
  std::array<std::vector<gpu::Readback>, 2> work_;  // for each phase and page
};

}  // namespace myriad::render
