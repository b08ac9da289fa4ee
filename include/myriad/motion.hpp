#pragma once

#include <myriad/math.hpp>
#include <vector>

// Motion that needs no player. It runs on `Scene::time`, from when it was set. Plain values, for any thread.
namespace myriad {

/// Replaces the Y of a node's Euler angles by `angle + speed * seconds`.
struct Spin {
  float angle = 0;
  float speed = 1;  ///< Radians a second.
  bool operator==(const Spin&) const = default;
};

template <class Value>
struct Keyframe {
  float time = 0;
  Value value{};
  bool operator==(const Keyframe&) const = default;
};

/// Tracks that loop. Each runs straight from key to key, axis by axis, and holds its nearest key outside them. An empty
/// one leaves its value alone. Times never fall, and lie from 0 to `duration`.
struct Keyframes {
  float duration = 1;
  std::vector<Keyframe<DVec3>> position{};
  std::vector<Keyframe<Vec3>> euler{};  ///< Two keys may be many turns apart.
  std::vector<Keyframe<Vec3>> scale{};
  std::vector<Keyframe<float>> opacity{};
  bool operator==(const Keyframes&) const = default;
};

}  // namespace myriad
