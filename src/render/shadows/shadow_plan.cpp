#include "render/shadows/shadow_plan.hpp"

#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>

namespace myriad::render {
namespace {

/// A lamp keeps its maps, and their size, until another matters this much more.
constexpr double incumbent_advantage = 1.5;

LampShape shape_of(const GpuLamp& lamp, const FrameUniforms& camera) {
  const bool is_spot = lamp.cone_scale > 0;
  return {DVec3{lamp.position_high} + DVec3{lamp.position_low}, -DVec3{lamp.toward_light},
          is_spot && lamp.toward_light != Vec3{0}
              ? std::acos(std::clamp(-lamp.cone_offset / lamp.cone_scale, -1.F, 1.F))
              : std::numbers::pi,
          lamp.range(camera)};
}

}  // namespace

GpuShadowMap ShadowMap::described(std::uint32_t side, DVec3 origin) const {
  const double step = 1.0 / side;
  const DVec2 low = DVec2{area.x, area.y} * step;
  const double half = area.width * step / 2;
  DMat4 texture_from_clip = glm::scale(DMat4{1}, {half, -half, 1});
  texture_from_clip[3] = {low + half, 0, 1};
  return {Mat4{texture_from_clip * glm::translate(view.clip_from_anchor, origin - view.anchor)},
          Vec4{low + (3 * step), low + (2 * half) - (3 * step)},
          static_cast<float>(view.texel),
          layer,
          lamp_row,
          lamp_maps};
}

FrameUniforms ShadowMap::uniforms(FrameUniforms camera, DVec3 origin, bool computed) const {
  camera.viewport = {area.x, area.y, area.width, area.height};
  camera.clip_from_eye = Mat4{glm::translate(view.clip_from_anchor, origin - view.anchor)};
  std::ranges::transform(view.casters, camera.planes.begin(),
                         [&](const glm::dvec4& plane) { return in_eye_space(plane, origin); });
  camera.texel = static_cast<float>(view.texel);
  camera.light_layers = view.layers;
  camera.options &= option::culls | option::chooses_levels | option::captures | option::full_detail;
  camera.options |=
      (camera.options & option::culls) != 0 ? option::skips_chunks | (computed ? option::skips_specks : 0) : 0;
  camera.sample_reach = 0;
  return camera;
}

void ShadowPlan::update(const SceneMirror& mirror, const ShadowSettings& settings, const Viewpoint& camera) {
  const GpuLamp& sun = mirror.lights.of(camera.uniforms.world).sun;
  const ShadowDirtyLog::Extent extent = mirror.casters.extent_of(camera.uniforms.world);
  maps.clear();
  cascade_ends_.clear();
  casters_ = settle_sphere(extent.casters, casters_);
  if (settings.enabled && (sun.flags & lamp::casts_shadows) != 0 && sun.toward_light != Vec3{0}) {
    const Cascades fitted = fit_cascades(camera, DVec3{sun.toward_light}, {extent.casters, casters_, extent.receivers},
                                         settings, mirror.globals.metres_per_unit);
    first_depth_ = fitted.first_depth;
    for (const Cascade& cascade : fitted.maps) {
      maps.push_back({cascade.view, cascade.slack});
      maps.back().view.layers = sun.layers;
      cascade_ends_.push_back(cascade.end);
    }
  }
  choose_lamps(mirror, settings, camera);
}

void ShadowPlan::choose_lamps(const SceneMirror& mirror, const ShadowSettings& settings, const Viewpoint& camera) {
  const std::vector<ShadowedLamp> before = std::exchange(lamps_, {});
  unshadowed = 0;
  if (!settings.enabled || settings.lamp_maps == 0 || casters_.radius < 0) {
    return;
  }
  struct Candidate {
    double importance;
    WorldLights::Casting light;
    LampShape shape;
    std::uint32_t cells = 0;
  };
  std::vector<Candidate> candidates;
  for (const WorldLights::Casting& light : mirror.lights.of(camera.uniforms.world).casting) {
    const GpuLamp& lamp = mirror.lights[light.row];
    const LampShape shape = shape_of(lamp, camera.uniforms);
    const DVec3 offset = shape.position - camera.origin;
    const bool reaches_view = std::ranges::all_of(camera.uniforms.planes, [&](const Vec4& plane) {
      return glm::dot(DVec3{plane}, offset) + plane.w + shape.range >= 0;
    });
    const double brightness = lamp.color.r + lamp.color.g + lamp.color.b;
    if (reaches_view && brightness > 0) {
      const auto had = std::ranges::find(before, light.slot, &ShadowedLamp::slot);
      const double advantage = had == before.end() ? 1 : std::pow(incumbent_advantage, had->cells > 1 ? 2 : 1);
      candidates.push_back({brightness * advantage / (glm::dot(offset, offset) + 1e-12), light, shape});
    }
  }
  std::ranges::stable_sort(candidates, std::ranges::greater{}, &Candidate::importance);
  std::vector<std::uint32_t> needed(candidates.size());
  std::ranges::transform(candidates, needed.begin(), [](const Candidate& lamp) { return maps_needed(lamp.shape); });
  const std::vector<std::uint32_t> shares = share_cells(needed, settings);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    candidates[index].cells = shares[index];
  }
  unshadowed =
      static_cast<std::uint32_t>(std::erase_if(candidates, [](const Candidate& lamp) { return lamp.cells == 0; }));
  std::ranges::sort(candidates, {}, [](const Candidate& candidate) { return candidate.light.row; });
  for (const auto& [importance, light, shape, cells] : candidates) {
    lamps_.push_back({light.slot, cells});
    const std::uint32_t texels = tile_area(0, cells, settings.map_size).width;
    for (std::uint32_t face = 0; face < maps_needed(shape); ++face) {
      maps.push_back(
          {lamp_view(shape, face, texels, mirror.globals.metres_per_unit), 0, cells, light.row, maps_needed(shape)});
      maps.back().view.layers = mirror.lights[light.row].layers;
    }
  }
}

GpuShadows ShadowPlan::described(const ShadowSettings& settings, std::uint32_t side) const {
  const auto gaps = static_cast<std::uint32_t>(std::ceil(settings.softness));
  GpuShadows head{.cascades = cascades(),
                  .maps = static_cast<std::uint32_t>(maps.size()),
                  .taps = gaps + 1,
                  .tap_step = settings.softness / static_cast<float>(std::max(gaps, 1U) * side),
                  .normal_bias = 0.6F + (0.7F * settings.softness),
                  .first_depth = static_cast<float>(first_depth_)};
  head.cascade_ends.fill(std::numeric_limits<float>::max());
  std::ranges::transform(cascade_ends_, head.cascade_ends.begin(), [](double end) { return static_cast<float>(end); });
  return head;
}

std::string ShadowPlan::warning(const ShadowSettings& settings) const {
  return fmt::format(
      "{} of the point and spot lights in view cast no shadows: even small maps do not fit shadows.lamp_maps ({})",
      unshadowed, settings.lamp_maps);
}

}  // namespace myriad::render
