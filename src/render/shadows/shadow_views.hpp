#pragma once

#include <array>
#include <optional>
#include <vector>

#include "render/frame_uniforms.hpp"

// Where shadow maps look from. Pure geometry, in doubles.
namespace myriad::render {

struct ShadowView {
  /// Looks from `anchor`, so that its numbers stay small wherever in the world it is.
  DMat4 clip_from_anchor{1};
  DVec3 anchor{0};
  /// In the world: all that can cast into the part of the map that is used.
  std::array<glm::dvec4, 6> casters{};
  double texel = 0;                   ///< Its width; for a lamp, at a distance of 1.
  double radius = 0;                  ///< Of a sphere about `anchor` that holds what the map shades.
  std::uint32_t layers = all_layers;  ///< Its light's.
  bool operator==(const ShadowView&) const = default;
};

/// Whether a map drawn from `drawn` holds all that one drawn from `wanted` would, in the same texels.
[[nodiscard]] bool covers(const ShadowView& drawn, const ShadowView& wanted);

struct Sphere {
  DVec3 center{0};
  double radius = -1;
};

/// A sphere around `bounds`. It stays `before` while that fits, so that moving casters do not make edges crawl.
[[nodiscard]] Sphere settle_sphere(const Bounds& bounds, const Sphere& before);

/// Over this share of its depth, each cascade blends into the next, and the last into no shadow.
inline constexpr double cascade_blend = 0.1;

struct Cascade {
  ShadowView view;
  double slack = 0;  ///< How much further out its caster planes can lie, and still be inside the map.
  double end = 0;    ///< A depth along the camera's axis.
};

inline constexpr std::uint32_t most_cascades = 8;

struct Cascades {
  double first_depth = 0;
  std::vector<Cascade> maps{};
};

struct ShadowBounds {
  Bounds casters;
  Sphere around_casters;  ///< From `settle_sphere`.
  Bounds receivers;
};

/// Each cascade keeps its size as the camera turns, and moves in whole texels. Once one would be larger than the
/// casters, a single map around those serves for the rest, and does not move at all.
/// With no distance set, a perspective view's cascades end at fixed depths, as many as it needs. So neither the
/// camera's place nor a new caster can make shadows jump.
[[nodiscard]] Cascades fit_cascades(const Viewpoint& camera, DVec3 toward_sun, const ShadowBounds& bounds,
                                    const ShadowSettings& settings, double metres_per_unit);

struct LampShape {
  DVec3 position{0};
  DVec3 axis{0};          ///< Where a spot shines.
  double half_angle = 0;  ///< Of all that it lights; pi for a point light.
  double range = 0;       ///< May be infinite.
};

/// Cones wider than one map can hold take six, as a point light does.
[[nodiscard]] std::uint32_t maps_needed(const LampShape& lamp);
/// Of six, in the order +X, -X, +Y, -Y, +Z, -Z.
[[nodiscard]] ShadowView lamp_view(const LampShape& lamp, std::uint32_t face, std::uint32_t texels,
                                   double metres_per_unit);

}  // namespace myriad::render
