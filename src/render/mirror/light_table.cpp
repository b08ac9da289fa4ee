#include "render/mirror/light_table.hpp"

#include <cmath>
#include <glm/geometric.hpp>

namespace myriad::render {
namespace {

template <class Kind>
GpuLamp lamp_of(const Kind& light, const detail::SceneState& scene, std::uint32_t slot) {
  const auto in_world = [&](Vec3 direction) {
    const DVec3 turned = glm::dmat3{scene.nodes.world_basis(slot)} * DVec3{direction};
    return glm::length(turned) > 0 ? Vec3{glm::normalize(turned)} : Vec3{0};
  };
  GpuLamp lamp{.color = Vec3{light.color.r, light.color.g, light.color.b} * light.intensity};
  if constexpr (std::is_same_v<Kind, DirectionalLight>) {
    lamp.directional = 1;
    lamp.toward_light = in_world(light.toward_light);
  } else {
    const SplitPosition position{scene.nodes.world_position(slot)};
    lamp.position_high = position.high;
    lamp.position_low = position.low;
    lamp.inverse_range_squared = light.range > 0 ? 1 / (light.range * light.range) : 0;
    lamp.color /= static_cast<float>(scene.options.metres_per_unit * scene.options.metres_per_unit);
  }
  if constexpr (std::is_same_v<Kind, SpotLight>) {
    lamp.toward_light = in_world(-light.direction);
    lamp.cone_scale = 1 / std::max(1e-4F, std::cos(light.inner_angle) - std::cos(light.outer_angle));
    lamp.cone_offset = -std::cos(light.outer_angle) * lamp.cone_scale;
  }
  return lamp;
}

}  // namespace

void LightTable::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  if (changes.lights || changes.positions.any() || changes.bases.any() || changes.states.any()) {
    count_ = 0;
    sun_ = {};
    for (const auto& [slot, light] : scene.lights) {
      if (scene.nodes.has(slot, detail::flag::hidden_in_world)) {
        continue;
      }
      const GpuLamp lamp = std::visit([&](const auto& kind) { return lamp_of(kind, scene, slot); }, light);
      if (lamp.directional > sun_.directional) {
        sun_ = lamp;
      } else {
        lamps_.set(count_++, lamp);
      }
    }
  }
  lamps_.upload(commands);
}

void LightTable::describe(FrameUniforms& uniforms) const {
  uniforms.toward_sun = sun_.toward_light;
  uniforms.sun_color = sun_.color;
  uniforms.lamp_count = count_;
}

}  // namespace myriad::render
