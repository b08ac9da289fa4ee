#include "render/particles/emitter_rows.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace myriad::render {
namespace {

/// A ball that holds every velocity at birth, in the world's axes.
struct Launches {
  DVec3 center;
  double radius = 0;
};

Launches launches_of(const MirroredEmitter& source) {
  const ParticleEmitter& desc = *source.desc;
  Launches ball{desc.velocity, desc.velocity_jitter * std::numbers::sqrt3};
  if (desc.cone_half_angle) {
    const double angle = std::min<double>(*desc.cone_half_angle, std::numbers::pi / 2);
    ball = {ball.center * std::cos(angle), glm::length(ball.center) * std::sin(angle)};
  }
  const bool turns = desc.inherit_orientation && !source.local();
  if (desc.converge || (turns && source.path.size() > 1)) {
    ball = {DVec3{0}, ball.radius + glm::length(ball.center)};
  } else if (turns) {
    ball.center = source.path.front().rotation * Vec3{ball.center};
  }
  ball.radius += std::abs(desc.radial_speed);
  return ball;
}

/// The greatest of `speed * t + acceleration * t * t / 2` for t from 0 to `time`.
double farthest(double speed, double acceleration, double time) {
  const double peak = acceleration < 0 ? std::clamp(-speed / acceleration, 0.0, time) : time;
  return std::max(0.0, (speed + (acceleration * peak / 2)) * peak);
}

/// Around all the living particles, in eye space.
Bounds bounds_of(const MirroredEmitter& source, DVec3 origin) {
  const ParticleEmitter& desc = *source.desc;
  const double age = std::max(source.living.oldest_age, 0.0);
  const double growth = source.local() ? glm::length(source.scales()) : 1;  // no shear stretches more
  const Launches launches = launches_of(source);
  const DVec3 velocity = source.world_from_space * launches.center;
  const DVec3 acceleration{desc.acceleration};
  const double spread = launches.radius * growth;
  const double top_speed = glm::length(velocity) + spread + (glm::length(acceleration) * age);
  const double size = std::max(desc.size, desc.end_size.value_or(0)) * source.size_scale();
  const double margin = (desc.ring_radius * growth) + ((size + (desc.stretch * top_speed)) / std::numbers::sqrt2);

  Bounds bounds;
  for (const detail::TrailPoint& point : source.path) {
    bounds.include(point.position - origin);
  }
  for (int axis = 0; axis < 3; ++axis) {
    bounds.max[axis] += margin + farthest(spread + velocity[axis], acceleration[axis], age);
    bounds.min[axis] -= margin + farthest(spread - velocity[axis], -acceleration[axis], age);
  }
  return bounds;
}

std::uint32_t flags_of(const MirroredEmitter& source, bool culls) {
  const ParticleEmitter& desc = *source.desc;
  const bool world = !source.local();
  const bool turns_ring = world && (desc.inherit_orientation || desc.orient_ring);
  const auto where = [](bool on, std::uint32_t flag) { return on ? flag : 0; };
  return where(culls, emitter_flag::culls) | where(desc.facing == ParticleFacing::flat, emitter_flag::flat) |
         where(desc.cone_half_angle.has_value(), emitter_flag::cone) | where(desc.converge, emitter_flag::converges) |
         where(turns_ring, emitter_flag::turns_ring) |
         where(world && desc.inherit_orientation, emitter_flag::turns_velocity) |
         where(turns_ring && !desc.radial_in_ring_plane, emitter_flag::level_radial);
}

GpuEmitter row_of(const MirroredEmitter& source) {
  const Color& tint = source.tint;
  const ParticleEmitter& desc = *source.desc;
  const detail::LivingParticles& living = source.living;
  const glm::dmat3& basis = source.world_from_space;
  const auto tinted = [&](Color color) {
    return Vec4{color.r * tint.r, color.g * tint.g, color.b * tint.b, color.a * tint.a};
  };
  const auto scale = static_cast<float>(source.size_scale());
  return {.world_from_space = {Vec4{basis[0], 0}, Vec4{basis[1], 0}, Vec4{basis[2], 0}},
          .color = tinted(desc.color),
          .end_color = tinted(desc.end_color.value_or(desc.color)),
          .velocity = desc.velocity,
          .spread = desc.cone_half_angle ? static_cast<float>(1 - std::cos(double{*desc.cone_half_angle}))
                                         : desc.velocity_jitter,
          .acceleration = desc.acceleration,
          .stretch = desc.stretch,
          .first_number = living.first_number,
          .first_delayed = living.first_delayed,
          .oldest_age = static_cast<float>(living.oldest_age),
          .interval = static_cast<float>(std::min<double>(living.interval, desc.lifetime)),
          .delay = static_cast<float>(living.delay),
          .lifetime = desc.lifetime,
          .size = desc.size * scale,
          .end_size = desc.end_size.value_or(desc.size) * scale,
          .fade_in_end = desc.fade_in_end,
          .fade_out_start = desc.fade_out_start,
          .ring_radius = desc.ring_radius,
          .radial_speed = desc.converge ? 0 : desc.radial_speed,
          .min_spin = desc.min_spin,
          .max_spin = desc.max_spin,
          .start_angles = desc.random_angle ? degrees(360) : 0,
          .frame_rate = desc.frame_rate,
          .frame_count = desc.frame_count};
}

}  // namespace

DVec3 MirroredEmitter::scales() const {
  return {glm::length(world_from_space[0]), glm::length(world_from_space[1]), glm::length(world_from_space[2])};
}

void EmitterRows::gather(std::span<const MirroredEmitter> emitters, const Viewpoint& viewpoint) {
  seen.clear();
  points.clear();
  const FrameUniforms& frame = viewpoint.uniforms;
  const DVec3 forward{frame.forward};
  Frustum frustum;
  std::ranges::copy(frame.planes, frustum.planes.begin());
  for (const MirroredEmitter& source : emitters) {
    if (source.living.count == 0 || (source.layers & frame.layers) == 0 ||
        (source.world != 0 && source.world != frame.world)) {
      continue;
    }
    const Bounds bounds = bounds_of(source, viewpoint.origin);
    const bool culls = (frame.options & option::culls) != 0 && !source.never_culled;
    if (culls && !frustum.intersects(bounds)) {
      continue;
    }

    const double depth = glm::dot(forward, bounds.center());
    const double depth_range = glm::dot(glm::abs(forward), bounds.size());
    GpuEmitter row = row_of(source);
    row.seed = source.seed;
    row.flags = flags_of(source, culls);
    row.far_depth = static_cast<float>(depth + (depth_range / 2));
    row.depth_range = static_cast<float>(depth_range);
    row.first_point = static_cast<std::uint32_t>(points.size());
    for (const auto& [time, position, rotation, after_jump] : source.path) {
      const auto age = static_cast<float>(source.time - time);
      if (after_jump && points.size() > row.first_point) {  // the node stayed where it was until then
        points.push_back({points.back().position, age, points.back().rotation});
      }
      points.push_back({Vec3{position - viewpoint.origin}, age, {rotation.x, rotation.y, rotation.z, rotation.w}});
    }
    row.last_point = static_cast<std::uint32_t>(points.size() - 1);
    seen.push_back({row, &source, static_cast<float>(depth)});
  }
}

}  // namespace myriad::render
