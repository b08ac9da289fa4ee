#pragma once

#include "render/frame_uniforms.hpp"
#include "render/mirror/gpu_table.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Bits of GpuLamp::flags. Shared with WGSL.
namespace lamp {
inline constexpr std::uint32_t directional = 1;
inline constexpr std::uint32_t casts_shadows = 2;
}  // namespace lamp

/// A spot's cone is saturate(cosine * cone_scale + cone_offset), squared. Shared with WGSL.
struct GpuLamp {
  Vec3 position_high{0};
  float inverse_range_squared = 0;  ///< Negated for a range that is derived, for an exposure of 1.
  Vec3 position_low{0};
  std::uint32_t flags = 0;
  Vec3 toward_light{0};  ///< For a spot, against its axis.
  float cone_scale = 0;
  Vec3 color{0};
  float cone_offset = 1;
  bool operator==(const GpuLamp&) const = default;

  /// In a view, as inverse_range_squared in lamp.wgsl has it.
  [[nodiscard]] double range(const FrameUniforms& frame) const {
    return 1 / std::sqrt(std::max<double>(inverse_range_squared, -frame.unlimited_range_scale * inverse_range_squared));
  }
};

/// A scene's visible lights: the sun, which needs no loop in the shader; other directional ones; and those with a
/// range. The sun is the first directional light that casts shadows, or else the first.
class LightTable {
 public:
  struct Casting {
    std::uint32_t row = 0;
    std::uint32_t slot = 0;
  };

  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);

  [[nodiscard]] const GpuLamp& sun() const { return sun_; }
  [[nodiscard]] const GpuLamp& operator[](std::uint32_t row) const { return lamps_[row]; }
  /// The last rows.
  [[nodiscard]] Range ranged() const { return ranged_; }
  /// The point and spot lights that cast shadows.
  [[nodiscard]] const std::vector<Casting>& casting() const { return casting_; }
  [[nodiscard]] const gpu::Buffer& buffer() const { return lamps_.buffer(); }

 private:
  struct Visible {
    std::uint32_t slot = 0;
    const Light* light = nullptr;      ///< In the scene, until Changes::lights is set.
    std::uint32_t row = detail::none;  ///< The sun has none.
  };
  void rebuild(const detail::SceneState& scene);
  void store(std::uint32_t row, const GpuLamp& lamp);

  GpuTable<GpuLamp> lamps_{"the lights"};
  Range ranged_;
  float blend_ = 1;
  GpuLamp sun_;
  std::vector<Casting> casting_;
  std::vector<Visible> visible_;  // by rising slot
  detail::DirtySet slots_;        // of all lights
};

}  // namespace myriad::render
