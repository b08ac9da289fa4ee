#include "scene/emitters.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/pose.hpp"

namespace myriad {

using namespace detail;

namespace {

constexpr double trail_points_in_a_life = 256;

void check_above_zero(const char* name, float value) {
  if (std::isnan(value) || value <= 0) {
    fail(ErrorCode::invalid_argument, "{} is {}, but must be above 0", name, value);
  }
}

void check_emitter(const ParticleEmitter& desc) {
  check_range("frame_count", desc.frame_count, 1, 65535);
  check_amount("frame_rate", desc.frame_rate);
  check_enum("facing", desc.facing, ParticleFacing::flat);
  check_above_zero("rate", desc.rate);
  check_above_zero("lifetime", desc.lifetime);
  check_number("lifetime", desc.lifetime);
  check_range("max_particles", desc.max_particles, 1, max_live_particles);
  check_amount("head_start", desc.head_start);
  check_amount("size", desc.size);
  check_amount("end_size", desc.end_size.value_or(0));
  check_color("color", desc.color);
  check_color("end_color", desc.end_color.value_or(Color{}));
  check_range("fade_in_end", desc.fade_in_end, 0, 1);
  check_range("fade_out_start", desc.fade_out_start, 0, 1);
  check_finite("velocity", desc.velocity);
  check_amount("velocity_jitter", desc.velocity_jitter);
  check_range("cone_half_angle", desc.cone_half_angle.value_or(0), 0,
              std::max(degrees(180), std::numbers::pi_v<float>));
  check_amount("ring_radius", desc.ring_radius);
  check_number("radial_speed", desc.radial_speed);
  check_finite("acceleration", desc.acceleration);
  check_amount("stretch", desc.stretch);
  check_number("min_spin", desc.min_spin);
  check_range("max_spin", desc.max_spin, desc.min_spin, largest_float);
  check_enum("space", desc.space, ParticleSpace::local);
}

/// Births come in rounds of `max_particles`, and a round waits until the first of the one before has died.
/// Counts are doubles, which cannot overflow.
struct Births {
  explicit Births(const ParticleEmitter& desc)
      : round{static_cast<double>(desc.max_particles)},
        rate{desc.rate},
        period{std::max<double>(desc.lifetime, round / rate)},
        total{desc.burst_count ? static_cast<double>(*desc.burst_count) : std::numeric_limits<double>::infinity()} {}

  [[nodiscard]] double count_by(double time) const {
    if (time < 0) {
      return 0;
    }
    const double rounds = std::floor(time / period);
    const double in_round = std::isinf(rate) ? round : std::floor((time - (rounds * period)) * rate) + 1;
    return std::min((rounds * round) + std::clamp(in_round, 1.0, round), total);
  }
  [[nodiscard]] double time_of(double number) const {
    return (std::floor(number / round) * period) + (std::fmod(number, round) / rate);
  }

  double round;
  double rate;
  double period;
  double total;
};

bool same_pose(const TrailPoint& one, const TrailPoint& other) {
  return one.position == other.position && one.rotation == other.rotation;
}

/// The last point at or before `time`, or else the first.
auto point_before(const std::vector<TrailPoint>& trail, double time) {
  const auto after = std::ranges::upper_bound(trail, time, {}, &TrailPoint::time);
  return after == trail.begin() ? after : after - 1;
}

void extend(std::vector<TrailPoint>& trail, const TrailPoint& now, double lifetime) {
  trail.erase(std::ranges::lower_bound(trail, now.time, {}, &TrailPoint::time), trail.end());
  if (trail.size() >= 2) {
    const TrailPoint& before_last = trail[trail.size() - 2];
    const bool stands = same_pose(before_last, trail.back()) && same_pose(before_last, now);
    const bool at_a_jump = now.after_jump || trail.back().after_jump;
    if (stands || (!at_a_jump && now.time - before_last.time < lifetime / trail_points_in_a_life)) {
      trail.pop_back();
    }
  }
  trail.push_back(now);
  trail.erase(trail.begin(), point_before(trail, now.time - lifetime));
}

/// Notes where each world-space emitter is. Sampled as the clock moves and not in frames, a trail is the same for every
/// view. Costs O(emitters).
void record_trails(SceneState& scene) {
  if (scene.emitters.empty()) {
    return;
  }
  scene.publish();
  for (auto& [slot, emitter] : scene.emitters) {
    emitter.seed_of_place = emitter.seed(scene.nodes.world_position(slot));
    if (emitter.desc.space == ParticleSpace::world) {
      extend(emitter.trail, trail_point(scene, slot), emitter.desc.lifetime);
    }
    emitter.teleported = false;
  }
}

bool any_emits(const SceneState& scene) {
  return std::ranges::any_of(scene.emitters, [&](const auto& entry) {
    return !scene.nodes.has(entry.first, flag::hidden_in_world) && !entry.second.finished(scene.time);
  });
}

Emitter* emitter_of(const Located& node) {
  const auto found = node.scene.emitters.find(node.index);
  return found == node.scene.emitters.end() ? nullptr : &found->second;
}

}  // namespace

std::uint32_t Emitter::seed(DVec3 position) const {
  if (desc.seed != 0) {
    return desc.seed;
  }
  if (seed_of_place) {
    return *seed_of_place;
  }
  std::uint64_t hash = 0;
  for (const double coordinate : {position.x, position.y, position.z}) {
    // Cells whose edges miss round numbers, so that the rounding in a saved file changes nothing.
    hash = (hash ^ std::bit_cast<std::uint64_t>(std::floor((coordinate * 100) + 0.371))) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 32U;
  }
  return static_cast<std::uint32_t>(hash);
}

bool Emitter::finished(double time) const {
  const Births births{desc};
  return births.count_by(time - start - desc.lifetime) >= births.total;
}

LivingParticles Emitter::living(double time) const {
  const Births births{desc};
  const double elapsed = time - start;
  const double end = births.count_by(elapsed);
  const double first = std::max(births.count_by(elapsed - desc.lifetime), end - births.round);
  if (!(first < end)) {
    return {};
  }
  return {.first_number = static_cast<std::uint32_t>(std::fmod(first, 0x1p32)),
          .count = static_cast<std::uint32_t>(std::min(end - first, births.round)),
          .first_delayed = static_cast<std::uint32_t>(births.round - std::fmod(first, births.round)),
          .oldest_age = elapsed - births.time_of(first),
          .interval = 1 / births.rate,
          .delay = births.period - (births.round / births.rate)};
}

void Emitter::path_since(double since, const TrailPoint& now, std::vector<TrailPoint>& path) const {
  path.clear();
  std::copy_if(point_before(trail, since), trail.end(), std::back_inserter(path),
               [&](const TrailPoint& point) { return point.time < now.time; });
  if (std::ranges::all_of(path, [&](const TrailPoint& point) { return same_pose(point, now); })) {
    path.clear();
  }
  path.push_back(now);
}

TrailPoint detail::trail_point(const SceneState& scene, std::uint32_t slot) {
  return {scene.time, scene.drawn_position(slot), facing_of(scene.drawn_basis(slot)),
          scene.emitters.at(slot).teleported};
}

constinit Plugin detail::particles_plugin{
    .before_clock = record_trails,
    .removed = [](SceneState& scene, std::uint32_t slot) { scene.emitters.erase(slot); },
    .cleared = [](SceneState& scene) { scene.emitters.clear(); },
    .follows_clock = any_emits};

std::optional<ParticleEmitter> Node::emitter() const {
  const Emitter* emitter = emitter_of(locate(*this));
  return emitter != nullptr ? std::optional{emitter->desc} : std::nullopt;
}

void Node::set_emitter(std::optional<ParticleEmitter> emitter) const {
  const auto [scene, slot] = locate(*this);
  if (!emitter) {
    scene.emitters.erase(slot);
    scene.pending.states.mark(slot);
    return;
  }
  check_emitter(*emitter);
  if (Access::scene(emitter->texture) != scene.id) {  // one of ours that was removed is a dot
    optional_ref_in(scene, emitter->texture);
  }
  scene.use(particles_plugin);
  scene.emitters.insert_or_assign(slot, Emitter{*emitter, scene.time - emitter->head_start});
  scene.nodes.set(slot, flag::attached, true);
  scene.pending.states.mark(slot);
}

void Node::stop_emitter() const {
  const Located node = locate(*this);
  if (Emitter* emitter = emitter_of(node)) {
    const double born = Births{emitter->desc}.count_by(node.scene.time - emitter->start);
    emitter->desc.burst_count = static_cast<std::uint64_t>(std::min(born, 0x1p63));
  }
}

bool Node::emitter_finished() const {
  const Located node = locate(*this);
  const Emitter* emitter = emitter_of(node);
  return emitter == nullptr || emitter->finished(node.scene.time);
}

}  // namespace myriad
