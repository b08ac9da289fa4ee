#pragma once

#include <atomic>

#include "render/views/view_results.hpp"
#include "render/views/views_job.hpp"

namespace myriad::render {

struct ViewsRequest : StillRequest {
  CaptureOptions channels{};  ///< Its settings and levels are not used.
  bool on_gpu = false;
  bool for_a_screen = false;   ///< Linear colour is clamped and dithered, as if it were to be stored in eight bits.
  bool prefers_atlas = false;  ///< Also on a device that draws a single view faster with its hardware.
};

/// One call's views, from their cameras to their arrays.
class ManyViews {
 public:
  /// Checks all, and waits for the levels that they need. The scene's mirror is not touched.
  ManyViews(RendererResources& shared, std::uint32_t scene_id, std::span<const Camera> cameras, ViewsRequest request);

  /// `kept` gets the textures that it takes. The caller submits.
  [[nodiscard]] std::shared_ptr<ViewResults> record(SceneMirror& mirror, std::vector<PooledTexture>& kept,
                                                    gpu::Commands& commands);

 private:
  [[nodiscard]] std::vector<OutputKey> outputs() const;
  [[nodiscard]] std::uint32_t views_in_a_buffer(const ChannelArrays::Contents& contents) const;
  void draw(const ViewsJob& job, ViewResults& results) const;
  void take(ViewResults::Array& array, std::uint64_t total, bool on_gpu, gpu::Commands& commands) const;

  RendererResources& shared_;
  std::span<const Camera> cameras_;
  ViewsRequest request_;
  std::span<Viewpoint> viewpoints_;
  std::atomic<bool> has_curves_ = false;
  ChannelArrays::Contents contents_;
};

/// Draws the first view's linear colour, which was left on the GPU, into a destination of its size or less.
void show(const ViewResults& results, const Destination& destination, RendererResources& shared,
          std::vector<PooledTexture>& kept, gpu::Commands& commands);

}  // namespace myriad::render
