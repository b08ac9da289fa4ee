#include "render/still.hpp"

namespace myriad::render {
namespace {

/// With fewer, the passes and their pipelines cost a single picture more than they save.
constexpr std::size_t nodes_that_repay_occlusion = 50'000;
/// The first frame draws too much, the second learns what is hidden, and the third leaves it out.
constexpr std::uint32_t frames_to_settle = 3;

}  // namespace

void StillRequest::settle(std::uint32_t scene_id) {
  check_settings(settings);
  const SceneGlobals scene = globals_of(scene_id);
  settings.level_hysteresis = 0;
  settings.freeze_culling = false;
  const bool repays = repeatable && scene.nodes >= nodes_that_repay_occlusion;
  settings.occlusion = settings.occlusion && (repays || settings.statistics || scene.has_occluders);
}

Viewpoint StillRequest::viewpoint_of(std::uint32_t scene_id, const Camera& camera, Rect crop) const {
  Viewpoint viewpoint = make_viewpoint(camera, settings, picture, crop);
  FrameUniforms& uniforms = viewpoint.uniforms;
  uniforms.world = world_seen_by(scene_id, camera);
  uniforms.options |= (detail == Detail::full ? option::full_detail : 0) |
                      (repeatable && detail != Detail::as_a_view ? option::captures : 0);
  uniforms.min_opacity = std::max(uniforms.min_opacity, min_opacity);
  return viewpoint;
}

void StillRequest::await_levels(std::uint32_t scene_id, std::span<const Viewpoint> viewpoints) const {
  if (settings.levels && repeatable && detail == Detail::as_a_view) {
    LevelRequests::finish_all(scene_id);
  } else if (settings.levels && detail == Detail::coarse_specks) {
    LevelRequests::finish_for_specks(scene_id, viewpoints);
  }
}

void keep_textures(std::vector<PooledTexture>& kept, const std::vector<PooledTexture>& taken) {
  for (const PooledTexture& texture : taken) {
    if (std::ranges::count(kept, texture) == 0) {
      kept.push_back(texture);
    }
  }
}

std::shared_ptr<FrameReport> record_still(const FrameSetup& setup, const Viewpoint& viewpoint, ViewState& view,
                                          const std::vector<PooledTexture>& held, std::vector<PooledTexture>& kept,
                                          gpu::Commands& commands) {
  const bool is_color = setup.destination.color.desc.format != gpu::Format::rgba32_uint;
  const bool reports = is_color && setup.settings.statistics;
  const std::uint32_t frames =
      is_color ? std::max(reports ? frames_to_settle : 1, needs_of(setup.settings.effects).capture_frames) : 1;
  ViewSettings settings = setup.settings;
  std::shared_ptr<FrameReport> report;
  for (std::uint32_t frame = 1; frame <= frames; ++frame) {
    settings.statistics = reports && frame == frames;
    Timeline timeline{settings.statistics, commands};
    std::vector<PooledTexture> taken = held;
    report = record_frame({{setup.shared, setup.mirror, settings, setup.destination, viewpoint.uniforms.world},
                           viewpoint,
                           view,
                           taken,
                           timeline,
                           commands,
                           Repeat::no,
                           true});
    keep_textures(kept, taken);
  }
  return report;
}

}  // namespace myriad::render
