#pragma once

#include "render/frame.hpp"
#include "render/output/capture_channels.hpp"

namespace myriad::render {

/// Frames that depend on no earlier one and are read back: a capture, or a pick.
struct Snapshot {
  Viewpoint viewpoint;
  std::optional<gpu::TextureReadback> color;
  std::optional<gpu::TextureReadback> data;
  std::shared_ptr<FrameReport> report;
  std::uint64_t submission = 0;
};

struct SnapshotRequest {
  ViewSettings settings;
  Size picture;
  Rect crop;  ///< Not empty.
  bool color = false;
  bool data = false;
  /// Uses automatic levels by counts alone, and waits for them. Otherwise it uses those that are ready, as a view does.
  bool repeatable = true;
};

/// Records and submits one. `done`, if there is one, runs as the device's callbacks do. `targets` keeps its textures
/// for the next.
Snapshot take_snapshot(Workshop& workshop, detail::SceneState& scene, const Camera& camera,
                       const SnapshotRequest& request, std::vector<PooledTexture>& targets,
                       std::function<void(const Snapshot&)> done);

}  // namespace myriad::render
