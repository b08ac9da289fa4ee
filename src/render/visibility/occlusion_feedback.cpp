#include "render/visibility/occlusion_feedback.hpp"

namespace myriad::render {

void OcclusionFeedback::read(Phase phase, const std::vector<PageLists>& lists, gpu::Commands& commands) {
  for (const PageLists& page : lists) {
    work_[static_cast<std::size_t>(phase)].push_back(
        commands.read(page.counters, (counter::work + 1) * sizeof(std::uint32_t)));
  }
}

void OcclusionFeedback::deliver(std::shared_ptr<OcclusionPolicy> policy, const OcclusionPolicy::Counts& known,
                                gpu::Commands& commands) {
  commands.when_done([observer = std::move(policy), work = std::move(work_), counts = known]() mutable {
    for (const auto& [total, pages] : {std::pair{&counts.candidates, &work[0]}, std::pair{&counts.hidden, &work[1]}}) {
      for (const gpu::Readback& page : *pages) {
        if (!page->mapped()) {
          return;  // the device is lost, as the next frame will say
        }
        *total += page->as<std::uint32_t>()[counter::work];
      }
    }
    observer->observe(counts);
  });
}

}  // namespace myriad::render
