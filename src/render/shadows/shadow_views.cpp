#include "render/shadows/shadow_views.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

namespace myriad::render {
namespace {

/// With no distance set, ShadowSettings::cascades cover this much, and each further one ends `far_ratio` times as far.
constexpr double near_metres = 100;
constexpr double far_ratio = 4;
constexpr double endless = 1e30;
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

/// That sphere, and the box about its centre that the slice takes in the light's axes. A curved lens's slices are
/// shells about the eye.
std::pair<Sphere, Bounds> slice_of(const Viewpoint& camera, double begin, double end, const glm::dmat3& axes) {
  if (camera.is_curved) {
    return {{DVec3{0}, coarsened(end)}, {DVec3{-end}, DVec3{end}}};
  }
  const std::array<DVec3, 4> nearer = corners_at(camera, begin);
  const std::array<DVec3, 4> farther = corners_at(camera, end);
  const Sphere slice = sphere_around(nearer, farther);
  Bounds used;
  for (std::size_t corner = 0; corner < nearer.size(); ++corner) {
    used.include((nearer[corner] - slice.center) * axes);
    used.include((farther[corner] - slice.center) * axes);
  }
  return {slice, used};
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

/// How far along `direction` the sphere touches the box, first and last; with the first past the last if it never does.
/// It errs toward touching.
DVec2 sweep(const Sphere& sphere, DVec3 direction, const Bounds& box) {
  DVec2 span{0, endless};
  for (int axis = 0; axis < 3; ++axis) {
    const double step = std::abs(direction[axis]) > 1e-12 ? direction[axis] : 1e-12;
    const double low = (box.min[axis] - sphere.radius - sphere.center[axis]) / step;
    const double high = (box.max[axis] + sphere.radius - sphere.center[axis]) / step;
    span = {std::max(span.x, std::min(low, high)), std::min(span.y, std::max(low, high))};
  }
  return span;
}

/// The depths at which cascades end, for a camera whose pixels grow with depth.
std::vector<double> perspective_ends(const Viewpoint& camera, const Bounds& receivers, const ShadowSettings& settings,
                                     double metres_per_unit) {
  const double nearest = camera.uniforms.near_depth;
  double split = settings.distance.value_or(near_metres / metres_per_unit);
  while (!settings.distance && split < 2 * nearest) {
    split *= far_ratio;
  }
  split = std::min(split, camera.far_depth);
  const double start = std::max(nearest, split / depth_ratio);
  std::vector<double> ends;
  for (std::uint32_t index = 1; index <= settings.cascades; ++index) {
    ends.push_back(start * std::pow(split / start, static_cast<double>(index) / settings.cascades));
  }
  const DVec3 forward{camera.uniforms.forward};
  const double deepest =
      camera.is_curved
          ? glm::distance(receivers.center(), camera.origin) + (glm::length(receivers.size()) / 2)
          : glm::dot(receivers.center() - camera.origin, forward) + (glm::dot(receivers.size(), glm::abs(forward)) / 2);
  while (!settings.distance && split < camera.far_depth && (1 - cascade_blend) * split < deepest) {
    split = std::min(split * far_ratio, camera.far_depth);
    ends.push_back(split);
  }
  return ends;
}

/// The depth at which the first cascade begins, and those at which each ends, for a camera whose pixels are all alike.
/// With no distance set, they span the receivers in view, in lengths that double.
std::pair<double, std::vector<double>> parallel_splits(const Viewpoint& camera, const Bounds& receivers,
                                                       const ShadowSettings& settings) {
  double first = camera.uniforms.near_depth;
  double span = std::min(settings.distance.value_or(camera.far_depth), camera.far_depth) - first;
  double length = span / settings.cascades;
  if (!settings.distance) {
    const std::array<DVec3, 4> corners = corners_at(camera, first);
    const DVec3 center = (corners[0] + corners[3]) / 2.0;
    const Sphere window{camera.origin + center, coarsened(glm::distance(center, corners[0]))};
    const DVec2 touches = sweep(window, camera.point_at({0, 0}, first + 1) - center, receivers);
    span = std::max(std::min(touches.y, span) - touches.x, window.radius);
    first += touches.x <= touches.y ? touches.x : 0;
    length = window.radius * std::exp2(std::max(std::ceil(std::log2(span / (window.radius * settings.cascades))), 1.0));
  }
  std::vector<double> ends;
  for (std::uint32_t index = 1; index <= settings.cascades && (index - 1) * length < span; ++index) {
    ends.push_back(first + (index * length));
  }
  return {first, ends};
}

}  // namespace

bool covers(const ShadowView& drawn, const ShadowView& wanted) {
  const auto is_outside = [](const glm::dvec4& outer, const glm::dvec4& inner) { return outer.w >= inner.w; };
  return drawn.clip_from_anchor == wanted.clip_from_anchor && drawn.layers == wanted.layers &&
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

Cascades fit_cascades(const Viewpoint& camera, DVec3 toward_sun, const ShadowBounds& bounds,
                      const ShadowSettings& settings, double metres_per_unit) {
  const Sphere& casters = bounds.around_casters;
  Cascades cascades{.first_depth = camera.uniforms.near_depth};
  const double reach = settings.distance.value_or(camera.far_depth);
  if (casters.radius < 0 || reach <= cascades.first_depth) {
    return cascades;
  }
  std::vector<double> ends;
  if (camera.uniforms.perspective > 0) {
    ends = perspective_ends(camera, bounds.receivers, settings, metres_per_unit);
  } else {
    std::tie(cascades.first_depth, ends) = parallel_splits(camera, bounds.receivers, settings);
  }
  const double fade = reach < camera.far_depth ? reach : endless;
  const glm::dmat3 axes = axes_looking(-toward_sun);
  std::vector<Cascade>& maps = cascades.maps;
  double begin = cascades.first_depth;
  for (const double& end : ends) {
    const bool is_last = &end == &ends.back();
    const auto [slice, used] = slice_of(camera, begin, end, axes);
    if (slice.radius >= casters.radius || (maps.size() + 1 == most_cascades && !is_last)) {
      const Bounds all{DVec3{-casters.radius}, DVec3{casters.radius}};
      maps.push_back({sun_view(axes, casters, all, casters, settings.map_size), 0, fade});
      break;
    }
    begin = end - (cascade_blend * (end - cascades.first_depth));
    const Sphere roomy{camera.origin + slice.center, slice.radius * (1 + cascade_slack)};
    // High above the casters, the near cascades would be empty.
    if (const DVec2 touches = sweep(roomy, toward_sun, bounds.casters);
        touches.x > touches.y && maps.empty() && !is_last && !settings.distance) {
      continue;
    }
    maps.push_back(
        {sun_view(axes, roomy, used, casters, settings.map_size), slice.radius * cascade_slack, is_last ? fade : end});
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
