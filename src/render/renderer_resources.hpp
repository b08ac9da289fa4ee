#pragma once

#include "gpu/handed_over.hpp"
#include "render/mirror/mirrors.hpp"
#include "render/output/target_pool.hpp"

namespace myriad::render {

/// All that a renderer owns.
struct RendererResources {
  explicit RendererResources(gpu::Context& device) : context{device} { device.check_alive(); }

  /// Brings the scene's mirror up to date, and calls `work(mirror, timeline, commands)` to record the rest. After an
  /// error the mirror is dropped, and the next call starts over.
  template <class Work>
  void record(std::uint32_t scene_id, std::uint64_t budget, WGPUCommandEncoderImpl* encoder, bool timed,
              const Work& work) {
    try {
      staging.trim();
      gpu::Commands commands{context, staging, encoder};
      Timeline timeline{timed, commands};
      work(mirrors.update(scene_id, budget, timeline, commands), timeline, commands);
    } catch (...) {
      mirrors.finish(true);
      throw;
    }
    mirrors.finish(false);
  }

  gpu::Context& context;
  gpu::Staging staging{context};
  gpu::HandedOver handed_over{context, staging};
  PipelineCache cache{context};
  TargetPool targets{context};
  ResourceStore kept;  ///< What passes keep for Lifetime::renderer.
  Mirrors mirrors{cache};
};

}  // namespace myriad::render
