#pragma once

#include "render/output/capture_channels.hpp"
#include "render/still.hpp"

namespace myriad::render {

/// Frames that depend on no earlier one and are read back: a capture, or a pick.
struct Snapshot {
  Viewpoint viewpoint;
  std::optional<gpu::TextureReadback> color;
  std::optional<gpu::TextureReadback> data;
  std::shared_ptr<FrameReport> report;
  std::uint64_t submission = 0;
};

struct SnapshotRequest : StillRequest {
  Rect crop;  ///< Not empty.
  bool color = false;
  bool data = false;
};

/// Records and submits one. `done`, if there is one, runs as the device's callbacks do. `targets` keeps its textures
/// for the next.
Snapshot take_snapshot(RendererResources& shared, std::uint32_t scene_id, const Camera& camera, SnapshotRequest request,
                       std::vector<PooledTexture>& targets, std::function<void(const Snapshot&)> done);

}  // namespace myriad::render
