#include "render/mirror/awaited_pipelines.hpp"

namespace myriad::render {

detail::DirtySet AwaitedPipelines::release(const UploadBudget& budget) {
  // A renderer's first objects have no earlier picture to hold up.
  may_wait_ = budget.is_limited() && compiler_.available() && !known_.empty();
  detail::DirtySet released;
  if (any() && (!may_wait_ || (started_ && compiler_.is_idle()))) {
    for (const auto& [key, id] : batches_.all()) {
      known_.insert(key.pipeline);
    }
    holds_drawables_ = false;
    batches_ = {};
    depth_batches_ = {};
    released = std::exchange(appearances_, {});
  }
  released.merge_within(budget.urgent_appearances, appearances_);
  return released;
}

bool AwaitedPipelines::admits(const BatchKey& key, std::uint32_t appearance, bool is_urgent) {
  if (!may_wait_ || is_urgent || key.pipeline.shader != detail::none || known_.contains(key.pipeline)) {
    known_.insert(key.pipeline);
    return true;
  }
  appearances_.mark(appearance);
  if (!batches_.all().contains(key)) {
    started_ = false;
    batches_.acquire(key, key.pipeline.is_sorted() ? 0 : 1);
    if (key.pipeline.casts_shadows()) {
      depth_batches_.acquire(key.for_depth(), 1);
    }
  }
  return false;
}

void AwaitedPipelines::note_drawables(std::size_t kinds) {
  if (std::exchange(drawable_kinds_, kinds) != kinds && may_wait_) {
    holds_drawables_ = true;
    started_ = false;
  }
}

void AwaitedPipelines::upload(gpu::Commands& commands) {
  if (needs_start()) {
    batches_.upload(1, commands);
    depth_batches_.upload(1, commands);
  }
}

}  // namespace myriad::render
