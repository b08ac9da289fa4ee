#include "scene/motions.hpp"

#include <algorithm>

#include "scene/hierarchy.hpp"
#include "scene/slots.hpp"

namespace myriad {
using namespace detail;

namespace {

template <class Value, class Check>
void check_track(const char* name, const std::vector<Keyframe<Value>>& keys, float duration, const Check& check_value) {
  for (std::size_t index = 0; index < keys.size(); ++index) {
    inside(name, index, [&] {
      check_range("time", keys[index].time, index == 0 ? 0 : keys[index - 1].time, duration);
      check_value(keys[index].value);
    });
  }
}

void check_keyframes(const Keyframes& tracks) {
  if (!std::isfinite(tracks.duration) || tracks.duration <= 0) {
    fail(ErrorCode::invalid_argument, "duration is {}, but must be finite and above 0", tracks.duration);
  }
  const auto finite = [](const auto& value) { check_finite("value", value); };
  check_track("position", tracks.position, tracks.duration, finite);
  check_track("euler", tracks.euler, tracks.duration, finite);
  check_track("scale", tracks.scale, tracks.duration, finite);
  check_track("opacity", tracks.opacity, tracks.duration, [](float value) { check_range("value", value, 0, 1); });
}

template <class Value>
Value value_at(const std::vector<Keyframe<Value>>& keys, double time) {
  const auto next =
      std::ranges::upper_bound(keys, time, {}, [](const Keyframe<Value>& key) -> double { return key.time; });
  if (next == keys.begin() || next == keys.end()) {
    return next == keys.begin() ? keys.front().value : keys.back().value;
  }
  const Keyframe<Value>& last = *(next - 1);
  return glm::mix(last.value, next->value, (time - last.time) / (double{next->time} - last.time));
}

void show_keys(SceneState& scene, std::uint32_t slot, const Keyframes& tracks, double time) {
  NodeTable& nodes = scene.nodes;
  if (!tracks.position.empty()) {
    nodes.cores[slot].position = value_at(tracks.position, time);
    mark_pose(nodes, slot, scene.pending.positions, scene.stale);
  }
  if (!tracks.scale.empty()) {
    set_scale(scene, slot, value_at(tracks.scale, time), nodes.shears[slot]);
  }
  if (!tracks.opacity.empty()) {
    nodes.colors.edit(slot).a = value_at(tracks.opacity, time);
    restate_node(scene, slot);
  }
}

void show(SceneState& scene, std::uint32_t slot, Motion& motion) {
  NodeTable& nodes = scene.nodes;
  if (nodes.rotations[slot] != motion.shown_rotation) {
    motion.rest.rotation = motion.shown_rotation = nodes.rotations[slot];
    motion.rest_euler = to_euler(motion.rest.rotation);
  }
  Vec3 euler = motion.rest_euler;
  if (const Keyframes* tracks = motion.keyframes.get()) {
    const double remainder = std::fmod(scene.time - motion.keyframes_start, tracks->duration);
    const double time = remainder < 0 ? remainder + tracks->duration : remainder;
    show_keys(scene, slot, *tracks, time);
    euler = tracks->euler.empty() ? euler : value_at(tracks->euler, time);
  }
  if (motion.spin) {
    const double angle = motion.spin->angle + (motion.spin->speed * (scene.time - motion.spin_start));
    euler.y = static_cast<float>(std::remainder(angle, 2 * std::numbers::pi));
  }
  if (motion.turns()) {
    motion.shown_rotation = from_euler(euler);
    nodes.rotations.set(slot, motion.shown_rotation);
    mark_pose(nodes, slot, scene.pending.bases, scene.stale);
  }
}

const Motion* motion_of(const Node& node) {
  const auto [scene, slot] = locate(node);
  const auto found = scene.motions->by_slot.find(slot);
  return found == scene.motions->by_slot.end() ? nullptr : &found->second;
}

template <class Change>
void change_motion(const Node& node, const Change& change) {
  const auto [scene, slot] = locate(node);
  NodeTree now{.position = node.position(), .rotation = node.rotation(), .scale = node.scale(), .color = node.color()};
  static constexpr Plugin plugin{.order = 1, .after_clock = advance_motions};  // after the players
  scene.use(plugin);
  Motion& motion = scene.motions->by_slot[slot];
  motion.shown_rotation = now.rotation;
  motion.restore(now);
  motion.rest = {now.position, now.rotation, now.scale};
  motion.rest_opacity = now.color.a;
  motion.rest_euler = to_euler(now.rotation);
  change(motion, scene.time);
  if (motion.spin || motion.keyframes) {
    scene.nodes.set(slot, flag::attached, true);
    show(scene, slot, motion);
  } else {
    scene.motions->by_slot.erase(slot);
  }
}

}  // namespace

void Motion::restore(NodeTree& node) const {
  if (turns() && node.rotation == shown_rotation) {
    node.rotation = rest.rotation;
  }
  if (keyframes) {
    node.position = keyframes->position.empty() ? node.position : rest.position;
    node.scale = keyframes->scale.empty() ? node.scale : rest.scale;
    node.color.a = keyframes->opacity.empty() ? node.color.a : rest_opacity;
  }
}

void detail::advance_motions(SceneState& scene) {
  for (auto& [slot, motion] : scene.motions->by_slot) {
    show(scene, slot, motion);
  }
}

std::optional<Spin> Node::spin() const {
  const Motion* motion = motion_of(*this);
  return motion != nullptr ? motion->spin : std::nullopt;
}

void Node::set_spin(std::optional<Spin> spin) const {
  check_number("the spin's angle", spin.value_or(Spin{}).angle);
  check_number("the spin's speed", spin.value_or(Spin{}).speed);
  change_motion(*this, [&](Motion& motion, double now) {
    motion.spin = spin;
    motion.spin_start = now;
  });
}

std::optional<Keyframes> Node::keyframes() const {
  const Motion* motion = motion_of(*this);
  return motion != nullptr && motion->keyframes ? std::optional{*motion->keyframes} : std::nullopt;
}

void Node::set_keyframes(std::optional<Keyframes> tracks) const {
  if (tracks) {
    check_keyframes(*tracks);
  }
  change_motion(*this, [&](Motion& motion, double now) {
    motion.keyframes = tracks ? std::make_shared<const Keyframes>(*std::move(tracks)) : nullptr;
    motion.keyframes_start = now;
  });
}

}  // namespace myriad
