#include "scene/interpolation.hpp"

#include <glm/gtc/quaternion.hpp>
#include <myriad/fixed_step.hpp>

#include "base/fail.hpp"
#include "scene/handles.hpp"
#include "scene/hierarchy.hpp"

namespace myriad {

using namespace detail;

namespace {

/// The rotation whose first axis is the basis's, and whose second lies in the plane of its first two.
std::optional<Quat> rotation_of(const Mat3& basis) {
  const Vec3 x = basis[0] / glm::length(basis[0]);
  const Vec3 across = glm::cross(x, basis[1]);
  if (!(glm::length(across) > 1e-6F * glm::length(basis[1]))) {
    return std::nullopt;
  }
  const Vec3 z = glm::normalize(across);
  return glm::quat_cast(Mat3{x, glm::cross(z, x), z});
}

void begin_step(SceneState& scene) {
  scene.publish();
  EarlierPoses& past = scene.interpolation;
  const NodeTable& nodes = scene.nodes;
  if (!std::exchange(past.enabled, true)) {
    past.positions.resize(nodes.size());
    past.bases.resize(nodes.size());
    past.moving.mark_first(nodes.size());
    past.turning.mark_first(nodes.size());
  }
  past.moving.for_each([&](std::uint32_t slot) { past.positions[slot] = nodes.world_position(slot); });
  past.turning.for_each([&](std::uint32_t slot) { past.bases[slot] = nodes.world_basis(slot); });
  scene.pending.earlier_positions.merge(past.moving);
  scene.pending.earlier_bases.merge(past.turning);
  past.moving.clear();
  past.turning.clear();
  past.generation_before_step = nodes.last_generation;
  past.in_step = true;
  past.blend = 1;  // queries in a step see the simulation's own poses
}

void end_step(SceneState& scene) {
  scene.publish();
  scene.interpolation.in_step = false;
  scene.interpolation.teleported.clear();
}

}  // namespace

Mat3 detail::blend_bases(const Mat3& from, const Mat3& to, float blend) {
  const std::optional<Quat> first = rotation_of(from);
  const std::optional<Quat> last = rotation_of(to);
  if (!first || !last) {
    return (from * (1 - blend)) + (to * blend);
  }
  const Quat turn = glm::normalize((*first * (1 - blend)) + (*last * (glm::dot(*first, *last) < 0 ? -blend : blend)));
  const auto unturned = [](Quat rotation, const Mat3& basis) {
    return glm::mat3_cast(glm::conjugate(rotation)) * basis;
  };
  return glm::mat3_cast(turn) * ((unturned(*first, from) * (1 - blend)) + (unturned(*last, to) * blend));
}

void EarlierPoses::take_in(const NodeTable& nodes, Changes& pending) {
  positions.resize(nodes.size());
  bases.resize(nodes.size());
  const std::uint32_t born_in_step = nodes.last_generation - generation_before_step;
  const auto glides = [&](std::uint32_t slot) {
    return in_step && nodes.generations[slot] - generation_before_step - 1 >= born_in_step &&
           !(teleported.any() && teleported.contains(slot));
  };
  pending.positions.for_each([&](std::uint32_t slot) {
    if (glides(slot)) {
      moving.mark(slot);
    } else {
      moving.unmark(slot);
      positions[slot] = nodes.world_position(slot);
      pending.earlier_positions.mark(slot);
    }
  });
  pending.bases.for_each([&](std::uint32_t slot) {
    // Half way to its mirror image, an object would be inside out.
    if (glides(slot) && (glm::determinant(bases[slot]) < 0) == nodes.has(slot, flag::mirrored)) {
      turning.mark(slot);
    } else {
      turning.unmark(slot);
      bases[slot] = nodes.world_basis(slot);
      pending.earlier_bases.mark(slot);
    }
  });
}

Mat3 EarlierPoses::drawn_basis(const NodeTable& nodes, std::uint32_t slot) const {
  const Mat3 now = nodes.world_basis(slot);
  return turning.any() && blend < 1 && turning.contains(slot) ? blend_bases(bases[slot], now, blend) : now;
}

Bounds EarlierPoses::swept(const NodeTable& nodes, std::uint32_t slot, const Bounds& local) const {
  Bounds bounds = nodes.in_world(slot, local);
  if (!enabled || bounds.empty()) {
    return bounds;
  }
  const DVec3& now = nodes.world_position(slot);
  if (turning.contains(slot)) {
    const DVec3 farthest = glm::max(glm::abs(local.min), glm::abs(local.max));
    const auto reach = [&](const glm::dmat3& basis) {
      return glm::dot(DVec3{glm::length(basis[0]), glm::length(basis[1]), glm::length(basis[2])}, farthest);
    };
    const double radius = std::max(reach(bases[slot]), reach(nodes.world_basis(slot)));
    bounds = {now - radius, now + radius};
  }
  if (moving.contains(slot)) {
    bounds.include(Bounds{bounds.min + (positions[slot] - now), bounds.max + (positions[slot] - now)});
  }
  return bounds;
}

FixedStep::FixedStep(FixedStepOptions options) : options_{options} {
  if (!std::isfinite(options.rate) || options.rate <= 0 || options.max_steps == 0) {
    fail(ErrorCode::invalid_argument, "a fixed step needs a rate and max_steps above 0, not {} and {}", options.rate,
         options.max_steps);
  }
}

std::uint32_t FixedStep::advance(Scene& scene, double seconds, const std::function<void(double)>& step) {
  SceneState& state = Access::state(scene);
  if (!std::isfinite(seconds) || seconds < 0) {
    fail(ErrorCode::invalid_argument, "a fixed step cannot advance by {} seconds", seconds);
  }
  if (state.interpolation.in_step) {
    fail(ErrorCode::invalid_argument, "a fixed step cannot advance inside a step of the same scene");
  }
  constexpr double rounding = 1e-9;  // two sixtieths of a second make one thirtieth
  pending_steps_ += seconds * options_.rate;
  const double due = std::floor(pending_steps_ + rounding);
  pending_steps_ = std::max(pending_steps_ - due, 0.0);
  const auto steps = static_cast<std::uint32_t>(std::min<double>(due, options_.max_steps));
  for (std::uint32_t index = 0; index < steps; ++index) {
    begin_step(state);
    try {
      step(1 / options_.rate);
    } catch (...) {
      end_step(state);
      throw;
    }
    end_step(state);
  }
  state.interpolation.blend = static_cast<float>(pending_steps_);
  return steps;
}

void Node::teleport() const {
  const auto [scene, node] = locate(*this);
  for_each_in_subtree(scene.nodes, node, [&](std::uint32_t slot) {
    if (scene.interpolation.in_step) {
      scene.interpolation.teleported.mark(slot);
    }
    scene.pending.positions.mark(slot);
    scene.pending.bases.mark(slot);
  });
}

DMat4 Node::drawn_world_from_local() const {
  const auto [scene, slot] = locate(*this);
  if (!scene.interpolation.enabled) {
    return world_from_local();
  }
  scene.publish();
  return matrix_of(scene.drawn_basis(slot), scene.drawn_position(slot));
}

}  // namespace myriad
