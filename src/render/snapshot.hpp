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

/// Which automatic levels a snapshot uses.
enum class Detail : std::uint8_t { full, coarse_specks, as_a_view };

struct SnapshotRequest {
  ViewSettings settings;
  Size picture;
  Rect crop;  ///< Not empty.
  bool color = false;
  bool data = false;
  Detail detail = Detail::full;
  bool repeatable = true;  ///< It waits for the levels that it uses, and depends on no others.
  float min_opacity = 0;
  std::uint64_t upload_budget = UploadBudget::unlimited;
};

/// Records and submits one. `done`, if there is one, runs as the device's callbacks do. `targets` keeps its textures
/// for the next.
Snapshot take_snapshot(RendererResources& shared, std::uint32_t scene_id, const Camera& camera,
                       const SnapshotRequest& request, std::vector<PooledTexture>& targets,
                       std::function<void(const Snapshot&)> done);

}  // namespace myriad::render
