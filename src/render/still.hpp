#pragma once

#include "render/frame.hpp"

// What pictures that depend on no earlier frame have in common.
namespace myriad::render {

/// Which automatic levels one uses.
enum class Detail : std::uint8_t { full, coarse_specks, as_a_view };

struct StillRequest {
  ViewSettings settings;
  Size picture;
  Detail detail = Detail::full;
  bool repeatable = true;  ///< It waits for the levels that it uses, and depends on no others.
  float min_opacity = 0;
  std::uint64_t upload_budget = UploadBudget::unlimited;

  /// Checks them, and turns off what needs earlier frames.
  void settle(std::uint32_t scene_id);
  [[nodiscard]] Viewpoint viewpoint_of(std::uint32_t scene_id, const Camera& camera, Rect crop) const;
  void await_levels(std::uint32_t scene_id, std::span<const Viewpoint> viewpoints) const;
};

/// Records as many frames as the picture needs. With statistics, returns the last one's report. `held` has the textures
/// that they must leave alone, and `kept` gets all that they take.
std::shared_ptr<FrameReport> record_still(const FrameSetup& setup, const Viewpoint& viewpoint, ViewState& view,
                                          const std::vector<PooledTexture>& held, std::vector<PooledTexture>& kept,
                                          gpu::Commands& commands);

/// Adds those that it lacks.
void keep_textures(std::vector<PooledTexture>& kept, const std::vector<PooledTexture>& taken);

}  // namespace myriad::render
