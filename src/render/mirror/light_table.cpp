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
               .color = Vec3{light.color.r, light.color.g, light.color.b} * light.intensity,
               .layers = light.layers};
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
    auto next = visible_.begin();
    changed.for_each([&](std::uint32_t slot) {
      if (next != visible_.end() && next->slot != slot) {
        next = std::ranges::lower_bound(next, visible_.end(), slot, {}, &Visible::slot);
      }
      for (; next != visible_.end() && next->slot == slot; ++next) {
        const Visible& found = *next;
        if (found.row == detail::none) {
          sets_[found.set].sun = lamp_at(*found.light, scene, slot);
        } else {
          lamps_.set(found.row, lamp_at(*found.light, scene, slot));
        }
      }
    });
  }
  blend_ = scene.interpolation.blend;
  lamps_.upload(commands);
}

void LightTable::rebuild(const detail::SceneState& scene) {
  slots_.clear();
  std::map<std::uint32_t, std::vector<Visible>> by_world{{detail::no_world, {}}};
  for (const auto& [slot, light] : scene.lights) {
    slots_.mark(slot);
    if (!scene.nodes.has(slot, detail::flag::hidden_in_world)) {
      by_world[scene.nodes.worlds[slot]].push_back({slot, &light});
    }
  }
  visible_.clear();
  sets_.clear();
  set_of_world_ = detail::Column<std::uint32_t>{0};
  for (const auto& [world, own] : by_world) {
    const std::size_t first = visible_.size();
    const std::span shared =
        std::span{by_world.begin()->second}.first(world == detail::no_world ? 0 : by_world.begin()->second.size());
    std::ranges::merge(shared, own, std::back_inserter(visible_), {}, &Visible::slot, &Visible::slot);
    set_of_world_.set(world, static_cast<std::uint32_t>(sets_.size()));
    add_set(scene, std::span{visible_}.subspan(first));
  }
  std::ranges::sort(visible_, {}, &Visible::slot);
}

void LightTable::add_set(const detail::SceneState& scene, std::span<Visible> lights) {
  const auto index = static_cast<std::uint32_t>(sets_.size());
  std::uint32_t row = sets_.empty() ? 0 : sets_.back().rows.end();
  WorldLights& set = sets_.emplace_back();
  std::vector<GpuLamp> made;
  const Visible* sun = nullptr;
  for (Visible& light : lights) {
    light.set = index;
    const GpuLamp& lamp = made.emplace_back(lamp_at(*light.light, scene, light.slot));
    set.has_layers = set.has_layers || lamp.layers != all_layers;
    if ((lamp.flags & lamp::directional) != 0 && lamp.flags > set.sun.flags) {
      set.sun = lamp;
      sun = &light;
    }
  }
  set.rows.first = row;
  for (const bool with_range : {false, true}) {
    set.ranged.first = row;
    for (std::size_t place = 0; place < lights.size(); ++place) {
      if (&lights[place] != sun && (made[place].inverse_range_squared != 0) == with_range) {
        if (with_range && (made[place].flags & lamp::casts_shadows) != 0) {
          set.casting.push_back({row, lights[place].slot});
        }
        lights[place].row = row;
        lamps_.set(row++, made[place]);
      }
    }
  }
  set.rows.count = row - set.rows.first;
  set.ranged.count = row - set.ranged.first;
}

}  // namespace myriad::render
