#pragma once

#include "render/mirror/scene_mirror.hpp"
#include "render/shadows/lamp_tiles.hpp"
#include "render/shadows/shadow_views.hpp"

namespace myriad::render {

/// Shared with WGSL.
struct GpuShadowMap {
  Mat4 texture_from_eye;
  Vec4 area;    ///< The corners of its part of the layer, less the filter's reach.
  float texel;  ///< Its width at a clip w of 1.
  std::uint32_t layer;
  std::uint32_t lamp_row;
  std::uint32_t lamp_maps;
};
/// One view's. Shared with WGSL.
struct GpuShadows {
  std::array<float, most_cascades> cascade_ends;
  std::uint32_t cascades;
  std::uint32_t maps;  ///< With those of lamps, which follow.
  std::uint32_t taps;  ///< Along each side of the filter.
  float tap_step;
  float normal_bias;  ///< In texels.
  float first_depth;  ///< Of the cascades.
  std::uint32_t first_dithered_layer;
  std::uint32_t first_map;
};
/// Shared with WGSL.
struct GpuShadowBlock {
  GpuShadows head;
  std::array<GpuShadowMap, most_cascades + most_lamp_maps> maps;
};

struct ShadowMap {
  ShadowView view;
  double slack = 0;
  std::uint32_t cells = cells_in_a_layer;
  std::uint32_t lamp_row = 0;
  std::uint32_t lamp_maps = 0;
  // Where it is put.
  std::uint32_t layer = 0;
  Rect area{};
  bool outdated = true;

  /// `side` is its texture's.
  [[nodiscard]] GpuShadowMap described(std::uint32_t side, DVec3 origin) const;
  /// Levels are still chosen from the camera.
  [[nodiscard]] FrameUniforms uniforms(FrameUniforms camera, DVec3 origin, bool computed) const;
};

/// Which shadow maps a view needs.
class ShadowPlan {
 public:
  /// What it was before keeps edges from crawling, and lamps from trading their maps.
  void update(const SceneMirror& mirror, const ShadowSettings& settings, const Viewpoint& camera);
  /// The next update is as a new plan's.
  void forget() {
    lamps_.clear();
    casters_ = {};
    first_depth_ = 0;
  }
  [[nodiscard]] GpuShadows described(const ShadowSettings& settings, std::uint32_t side) const;
  [[nodiscard]] std::uint32_t cascades() const { return static_cast<std::uint32_t>(cascade_ends_.size()); }
  /// For a view whose lamps have had no room.
  [[nodiscard]] std::string warning(const ShadowSettings& settings) const;

  std::vector<ShadowMap> maps;   ///< Cascades first.
  std::uint32_t unshadowed = 0;  ///< Lamps in view that got no maps.

 private:
  struct ShadowedLamp {
    std::uint32_t slot = 0;
    std::uint32_t cells = 0;  ///< Of each map.
  };
  void choose_lamps(const SceneMirror& mirror, const ShadowSettings& settings, const Viewpoint& camera);

  double first_depth_ = 0;
  std::vector<double> cascade_ends_;
  std::vector<ShadowedLamp> lamps_;
  Sphere casters_;
};

}  // namespace myriad::render
