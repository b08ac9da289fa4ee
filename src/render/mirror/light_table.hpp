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
  std::uint32_t layers = all_layers;
  Vec3 padding{0};
  bool operator==(const GpuLamp&) const = default;

  /// In a view, as inverse_range_squared in lamp.wgsl has it.
  [[nodiscard]] double range(const FrameUniforms& frame) const {
    return 1 / std::sqrt(std::max<double>(inverse_range_squared, -frame.unlimited_range_scale * inverse_range_squared));
  }
};

/// The visible lights of one world, with those that are in none: the sun, which needs no loop in the shader; other
/// directional ones; and those with a range. The sun is the first directional light that casts shadows, or else the
/// first.
struct WorldLights {
  struct Casting {
    std::uint32_t row = 0;
    std::uint32_t slot = 0;
  };

  GpuLamp sun;
  Range rows;
  Range ranged;                  ///< The last of them.
  std::vector<Casting> casting;  ///< The point and spot lights that cast shadows.
  bool has_layers = false;       ///< One does not shine on all.
};

/// A scene's lights. A world that has some of its own has rows for the shared ones too.
class LightTable {
 public:
  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);

  [[nodiscard]] const WorldLights& of(std::uint32_t world) const { return sets_[set_of_world_[world]]; }
  [[nodiscard]] const GpuLamp& operator[](std::uint32_t row) const { return lamps_[row]; }
  [[nodiscard]] const gpu::Buffer& buffer() const { return lamps_.buffer(); }

 private:
  struct Visible {
    std::uint32_t slot = 0;
    const Light* light = nullptr;  ///< In the scene, until Changes::lights is set.
    std::uint32_t set = 0;
    std::uint32_t row = detail::none;  ///< A sun has none.
  };
  void rebuild(const detail::SceneState& scene);
  void add_set(const detail::SceneState& scene, std::span<Visible> lights);

  GpuTable<GpuLamp> lamps_{"the lights"};
  std::vector<WorldLights> sets_{1};
  detail::Column<std::uint32_t> set_of_world_{0};
  float blend_ = 1;
  std::vector<Visible> visible_;  // by rising slot
  detail::DirtySet slots_;        // of all lights
};

}  // namespace myriad::render
