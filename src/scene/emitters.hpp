#pragma once

#include <myriad/particles.hpp>
#include <vector>

namespace myriad::detail {

struct SceneState;

/// Where an emitter's node was drawn at a time of the scene's clock.
struct TrailPoint {
  double time = 0;
  DVec3 position{0};
  Quat rotation = no_rotation;
  bool after_jump = false;  ///< The node came here by a teleport, so nothing was born on the way.
};

/// The particles that live at one time, oldest first. The k-th is `oldest_age - k * interval` old, and from the
/// `first_delayed`-th on `delay` younger still: those waited for room.
struct LivingParticles {
  std::uint32_t first_number = 0;  ///< Counts births, and wraps.
  std::uint32_t count = 0;
  std::uint32_t first_delayed = 0;
  double oldest_age = 0;
  double interval = 0;
  double delay = 0;
};

struct Emitter {
  ParticleEmitter desc;
  double start = 0;  ///< On the scene's clock.
  /// In world space: a few hundred points at most, which cover a lifetime, oldest first.
  std::vector<TrailPoint> trail{};
  std::optional<std::uint32_t> seed_of_place{};  ///< Fixed when the clock first moves.
  bool teleported = false;                       ///< Since the trail's last point.

  /// `desc.seed`, or for 0, one from the node's place in the world.
  [[nodiscard]] std::uint32_t seed(DVec3 position) const;
  [[nodiscard]] bool finished(double time) const;
  [[nodiscard]] LivingParticles living(double time) const;
  /// Fills `path` with where the node was from `since` to `now`, oldest first. One point if it stood still.
  void path_since(double since, const TrailPoint& now, std::vector<TrailPoint>& path) const;
};

/// The node's drawn pose. World poses are current.
[[nodiscard]] TrailPoint trail_point(const SceneState& scene, std::uint32_t slot);

}  // namespace myriad::detail
