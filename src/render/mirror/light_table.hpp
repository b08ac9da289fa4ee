#pragma once

#include "render/frame_uniforms.hpp"
#include "render/mirror/gpu_table.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Lamp in lighting.wgsl.
struct GpuLamp {
  Vec3 position_high{0};
  float inverse_range_squared = 0;
  Vec3 position_low{0};
  std::uint32_t directional = 0;
  Vec3 toward_light{0};  ///< For a spot, against its axis.
  float cone_scale = 0;
  Vec3 color{0};
  float cone_offset = 1;
  bool operator==(const GpuLamp&) const = default;
};
static_assert(sizeof(GpuLamp) == 64);

/// A scene's visible lights. The first directional one is the sun, which needs no loop in the shader.
class LightTable {
 public:
  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  void describe(FrameUniforms& uniforms) const;
  [[nodiscard]] const gpu::Buffer& buffer() const { return lamps_.buffer(); }

 private:
  GpuTable<GpuLamp> lamps_{"the lights"};
  std::uint32_t count_ = 0;
  GpuLamp sun_;
};

}  // namespace myriad::render
