#include "render/mirror/light_table.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace myriad::render {
namespace {

/// On a white matte surface in the dark, this adds half of the smallest step of 8-bit sRGB.
constexpr float least_visible_lux = std::numbers::pi_v<float> * 0.5F / (255 * 12.92F);

template <class Kind>
GpuLamp lamp_of(const Kind& light, const detail::SceneState& scene, std::uint32_t slot) {
  const auto in_world = [&](Vec3 direction) {
    const DVec3 turned = glm::dmat3{scene.drawn_basis(slot)} * DVec3{direction};
    return glm::length(turned) > 0 ? Vec3{glm::normalize(turned)} : Vec3{0};
  };
  GpuLamp made{.flags = light.casts_shadows ? lamp::casts_shadows : 0,
               .color = Vec3{light.color.r, light.color.g, light.color.b} * light.intensity};
  if constexpr (std::is_same_v<Kind, DirectionalLight>) {
    made.flags |= lamp::directional;
    made.toward_light = in_world(light.toward_light);
  } else {
    const SplitPosition position{scene.drawn_position(slot)};
    made.position_high = position.high;
    made.position_low = position.low;
    made.color /= static_cast<float>(scene.options.metres_per_unit * scene.options.metres_per_unit);
    const float brightest = std::max({made.color.r, made.color.g, made.color.b});
    const float range_squared = light.range > 0 ? light.range * light.range : brightest / least_visible_lux;
    made.inverse_range_squared = (light.range > 0 ? 1.0F : -1.0F) / std::clamp(range_squared, 1e-24F, 1e24F);
  }
  if constexpr (std::is_same_v<Kind, SpotLight>) {
    made.toward_light = in_world(-light.direction);
    made.cone_scale = 1 / std::max(1e-4F, std::cos(light.inner_angle) - std::cos(light.outer_angle));
    made.cone_offset = -std::cos(light.outer_angle) * made.cone_scale;
  }
  return made;
}

GpuLamp lamp_at(const Light& light, const detail::SceneState& scene, std::uint32_t slot) {
  return std::visit([&](const auto& kind) { return lamp_of(kind, scene, slot); }, light);
}

}  // namespace

void LightTable::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  detail::DirtySet changed;
  changed.merge_within(slots_, changes.states);
  if (changes.lights || changed.any()) {
    rebuild(scene);
  } else {
    for (const auto* set : {&changes.positions, &changes.bases, &changes.earlier_positions, &changes.earlier_bases}) {
      changed.merge_within(slots_, *set);
    }
    if (blend_ != scene.interpolation.blend) {
      changed.merge_within(slots_, scene.interpolation.moving);
      changed.merge_within(slots_, scene.interpolation.turning);
    }
    changed.for_each([&](std::uint32_t slot) {
      const auto found = std::ranges::lower_bound(visible_, slot, {}, &Visible::slot);
      if (found != visible_.end() && found->slot == slot) {
        store(found->row, lamp_at(*found->light, scene, slot));
      }
    });
  }
  blend_ = scene.interpolation.blend;
  lamps_.upload(commands);
}

void LightTable::store(std::uint32_t row, const GpuLamp& lamp) {
  if (row == detail::none) {
    sun_ = lamp;
  } else {
    lamps_.set(row, lamp);
  }
}

void LightTable::rebuild(const detail::SceneState& scene) {
  visible_.clear();
  slots_.clear();
  std::vector<GpuLamp> made;
  std::size_t sun = std::numeric_limits<std::size_t>::max();
  sun_ = {};
  for (const auto& [slot, light] : scene.lights) {
    slots_.mark(slot);
    if (!scene.nodes.has(slot, detail::flag::hidden_in_world)) {
      made.push_back(lamp_at(light, scene, slot));
      if ((made.back().flags & lamp::directional) != 0 && made.back().flags > sun_.flags) {
        sun_ = made.back();
        sun = visible_.size();
      }
      visible_.push_back({slot, &light});
    }
  }
  casting_.clear();
  std::uint32_t row = 0;
  for (const bool with_range : {false, true}) {
    ranged_.first = row;
    for (std::size_t index = 0; index < visible_.size(); ++index) {
      if (index != sun && (made[index].inverse_range_squared != 0) == with_range) {
        if (with_range && (made[index].flags & lamp::casts_shadows) != 0) {
          casting_.push_back({row, visible_[index].slot});
        }
        visible_[index].row = row;
        lamps_.set(row++, made[index]);
      }
    }
  }
  ranged_.count = row - ranged_.first;
}

}  // namespace myriad::render
