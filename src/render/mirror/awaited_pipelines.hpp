#pragma once

#include <set>

#include "render/mirror/batches.hpp"
#include "render/mirror/upload_budget.hpp"

namespace myriad::render {

/// The kinds of part that a renderer has drawn in any scene, and so probably has pipelines for.
using KnownPipelines = std::set<PipelineKey>;

/// Under an upload budget, new objects of a kind that needs new pipelines wait while those compile in the background.
class AwaitedPipelines {
 public:
  AwaitedPipelines(KnownPipelines& known, gpu::BackgroundCompiler& compiler) : known_{known}, compiler_{compiler} {}

  /// Begins a sync. Returns the appearances that have waited long enough.
  [[nodiscard]] detail::DirtySet release(const UploadBudget& budget);
  /// Whether a part of this batch may be drawn. If not, the appearance waits.
  [[nodiscard]] bool admits(const BatchKey& key, std::uint32_t appearance, bool is_urgent);
  void upload(gpu::Commands& commands);
  /// Once the scene's drawables are mirrored. With a new kind among them, they all wait.
  void note_drawables(std::size_t kinds);

  [[nodiscard]] bool any() const { return appearances_.any() || holds_drawables_; }
  [[nodiscard]] bool holds_drawables() const { return holds_drawables_; }
  /// Whether a frame must start the pipelines of these two, and then say so.
  [[nodiscard]] bool needs_start() const { return any() && !started_; }
  [[nodiscard]] const Batches& batches() const { return batches_; }
  [[nodiscard]] const Batches& depth_batches() const { return depth_batches_; }
  void note_started() { started_ = true; }
  /// Frames will differ from the one that started them.
  void restart() { started_ = false; }

 private:
  KnownPipelines& known_;
  gpu::BackgroundCompiler& compiler_;
  bool may_wait_ = false;
  bool started_ = false;
  bool holds_drawables_ = false;
  std::size_t drawable_kinds_ = 0;
  detail::DirtySet appearances_;
  Batches batches_;
  Batches depth_batches_;
};

}  // namespace myriad::render
