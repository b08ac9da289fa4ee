#include "render/shadows/shadow_views.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

namespace myriad::render {
namespace {

constexpr double least_reach_metres = 100;
constexpr double reach_in_gaps = 4;
/// Kept free around what a map shades: the widest filter, the bias, and a texel of snapping.
constexpr double border_texels = 8;
/// The last cascade ends this many times as far away as the first would begin.
constexpr double depth_ratio = 80;
/// A sun's map reaches at least this many radii toward the sun.
constexpr double least_depth_radii = 256;
/// A cascade is this much wider than it must be, so that the camera can move for a while before it is drawn again.
constexpr double cascade_slack = 0.125;
constexpr glm::dvec4 no_plane{0, 0, 0, 1};

/// Its columns are right, up and back.
glm::dmat3 axes_looking(DVec3 along) {
  const DVec3 back = -glm::normalize(along);
  const DVec3 right = glm::normalize(glm::cross(std::abs(back.y) < 0.9 ? DVec3{0, 1, 0} : DVec3{1, 0, 0}, back));
  return {right, glm::cross(back, right), back};
}

/// The corners of the view at a depth, in eye space.
std::array<DVec3, 4> corners_at(const Viewpoint& camera, double depth) {
  return {camera.point_at({-1, -1}, depth), camera.point_at({1, -1}, depth), camera.point_at({-1, 1}, depth),
          camera.point_at({1, 1}, depth)};
}

/// Rounds up to a number with few bits, so that noise in the last digits leaves it the same.
double coarsened(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::ceil((fraction * 256) + 0.37) / 256, exponent);
}

/// Nearly the smallest sphere around a slice of the view, in eye space.
Sphere sphere_around(const std::array<DVec3, 4>& nearer, const std::array<DVec3, 4>& farther) {
  const DVec3 from = (nearer[0] + nearer[3]) / 2.0;
  const DVec3 to = (farther[0] + farther[3]) / 2.0;
  const auto squared = [](DVec3 vector) { return glm::dot(vector, vector); };
  const double along = 0.5 + ((squared(farther[0] - to) - squared(nearer[0] - from)) / (2 * squared(to - from)));
  Sphere sphere{from + (std::clamp(along, 0.0, 1.0) * (to - from))};
  for (const auto* corners : {&nearer, &farther}) {
    for (const DVec3& corner : *corners) {
      sphere.radius = std::max(sphere.radius, glm::distance(corner, sphere.center));
    }
  }
  sphere.radius = coarsened(sphere.radius);
  return sphere;
}

/// `used` is a box in the light's axes, about the sphere's centre, outside which nothing is shaded.
ShadowView sun_view(const glm::dmat3& axes, const Sphere& sphere, const Bounds& used, const Sphere& casters,
                    std::uint32_t texels) {
  const double texel = 2 * sphere.radius / (texels - (2 * border_texels));
  const double half_width = texel * texels / 2;
  const DVec3 exact = sphere.center * axes;
  const DVec3 snapped = glm::round(exact / texel) * texel;
  ShadowView view{.anchor = axes * snapped, .texel = texel, .radius = sphere.radius};
  // Past every caster, in steps so that a kept map stays right. No farther, as OpenGL rounds depth to 24 bits.
  const double to_last_caster = glm::dot(casters.center - sphere.center, axes[2]) + casters.radius;
  const double depth_radii =
      std::exp2(std::ceil(std::log2(std::max(2 * to_last_caster / half_width, least_depth_radii))));
  DMat4 projection{1 / half_width};
  projection[2][2] = 1 / (depth_radii * half_width);
  projection[3] = {0, 0, 1 / depth_radii, 1};
  view.clip_from_anchor = projection * DMat4{glm::transpose(axes)};

  const DVec3 low = exact + used.min - ((border_texels - 1) * texel);
  const DVec3 high = exact + used.max + ((border_texels - 1) * texel);
  view.casters = {glm::dvec4{axes[0], -low.x}, {-axes[0], high.x}, {axes[1], -low.y},
                  {-axes[1], high.y},          {axes[2], -low.z},  no_plane};
  return view;
}

}  // namespace

bool covers(const ShadowView& drawn, const ShadowView& wanted) {
  const auto is_outside = [](const glm::dvec4& outer, const glm::dvec4& inner) { return outer.w >= inner.w; };
  return drawn.clip_from_anchor == wanted.clip_from_anchor &&
         std::ranges::equal(drawn.casters, wanted.casters, is_outside);
}

Sphere settle_sphere(const Bounds& bounds, const Sphere& before) {
  if (bounds.empty()) {
    return {};
  }
  const Sphere needed{bounds.center(), std::max(glm::length(bounds.size()) / 2, 1e-9)};
  if (glm::distance(needed.center, before.center) + needed.radius <= before.radius &&
      before.radius < 2 * needed.radius) {
    return before;
  }
  return {needed.center, needed.radius * (before.radius < 0 ? 1.01 : 1.25)};  // what has moved once will move again
}

double automatic_reach(DVec3 eye, const Bounds& casters, double metres_per_unit) {
  const double least = least_reach_metres / metres_per_unit;
  const double gap = casters.empty() ? 0 : glm::distance(eye, glm::clamp(eye, casters.min, casters.max));
  return least * std::exp2(std::ceil(std::log2(std::max(reach_in_gaps * gap / least, 1.0))));
}

std::vector<Cascade> fit_cascades(const Viewpoint& camera, DVec3 toward_sun, const Sphere& casters,
                                  const ShadowSettings& settings, double automatic) {
  const bool perspective = camera.uniforms.perspective > 0;
  const double nearest = camera.uniforms.near_depth;
  const double reach = settings.distance.value_or(perspective ? automatic : camera.far_depth);
  const double farthest = std::min(reach, camera.far_depth);
  std::vector<Cascade> cascades;
  if (casters.radius < 0 || farthest <= nearest) {
    return cascades;
  }
  const glm::dmat3 axes = axes_looking(-toward_sun);
  const double geometric_start = std::max(nearest, farthest / depth_ratio);
  double begin = nearest;
  for (std::uint32_t index = 1; index <= settings.cascades; ++index) {
    const double share = static_cast<double>(index) / settings.cascades;
    double end = perspective ? geometric_start * std::pow(farthest / geometric_start, share)
                             : nearest + (share * (farthest - nearest));
    const std::array<DVec3, 4> nearer = corners_at(camera, begin);
    const std::array<DVec3, 4> farther = corners_at(camera, end);
    const Sphere slice = sphere_around(nearer, farther);
    if (slice.radius >= casters.radius) {
      const Bounds all{DVec3{-casters.radius}, DVec3{casters.radius}};
      cascades.push_back({sun_view(axes, casters, all, casters, settings.map_size), 0,
                          settings.distance && reach < camera.far_depth ? reach : 1e30});
      break;
    }
    Bounds used;
    for (std::size_t corner = 0; corner < nearer.size(); ++corner) {
      used.include((nearer[corner] - slice.center) * axes);
      used.include((farther[corner] - slice.center) * axes);
    }
    begin = end - (cascade_blend * (end - nearest));
    if (index == settings.cascades && reach >= camera.far_depth) {
      end = 1e30;  // nothing lies beyond, so there is nothing to fade into
    }
    const Sphere roomy{camera.origin + slice.center, slice.radius * (1 + cascade_slack)};
    cascades.push_back({sun_view(axes, roomy, used, casters, settings.map_size), slice.radius * cascade_slack, end});
  }
  return cascades;
}

std::uint32_t maps_needed(const LampShape& lamp) { return lamp.half_angle <= degrees(61) ? 1 : 6; }

ShadowView lamp_view(const LampShape& lamp, std::uint32_t face, std::uint32_t texels, double metres_per_unit) {
  const bool single = maps_needed(lamp) == 1;
  DVec3 along{0};
  along[static_cast<int>(face / 2)] = face % 2 == 0 ? 1 : -1;
  along = single ? lamp.axis : along;
  const double spread =
      (single ? std::tan(std::max(lamp.half_angle, 1e-3)) : 1) * texels / (texels - (2 * border_texels));

  DMat4 projection{0};
  projection[0][0] = projection[1][1] = 1 / spread;
  projection[2][3] = -1;
  projection[3][2] = std::min(0.005 / metres_per_unit, lamp.range / 1000);  // the near plane
  const glm::dmat3 axes = axes_looking(along);
  ShadowView view{projection * DMat4{glm::transpose(axes)}, lamp.position, {}, 2 * spread / texels, lamp.range};
  const auto through_lamp = [&](DVec3 normal, double offset = 0) {
    return glm::dvec4{normal, offset - glm::dot(normal, lamp.position)};
  };
  const DVec3 ahead = -axes[2];
  view.casters = {through_lamp((spread * ahead) + axes[0]),
                  through_lamp((spread * ahead) - axes[0]),
                  through_lamp((spread * ahead) + axes[1]),
                  through_lamp((spread * ahead) - axes[1]),
                  through_lamp(ahead),
                  std::isfinite(lamp.range) ? through_lamp(-ahead, lamp.range) : no_plane};
  return view;
}

}  // namespace myriad::render
