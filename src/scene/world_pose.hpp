#pragma once

#include <glm/ext/matrix_double3x3.hpp>
#include <myriad/math.hpp>
#include <unordered_map>
#include <vector>

#include "scene/dirty_set.hpp"

namespace myriad::detail {

/// What a slot inherits, and hands down.
struct WorldPose {
  DVec3 position{0};
  Mat3 basis{1};
  bool mirrored = false;
  bool hidden = false;
  /// A factor near 1 that corrects the rounding of `basis` to floats. No float is 0.001, and over thousands of
  /// kilometres the nearest one misplaces a child by decimetres.
  double correction = 1;

  bool operator==(const WorldPose&) const = default;
  [[nodiscard]] glm::dmat3 exact_basis() const { return glm::dmat3{basis} * correction; }
};

/// A parent of many children that keeps moving. Those that have no children, and stay put in its space, are its riders.
/// Their world poses are worked out when asked for, and by a kernel on the GPU, so its moves cost nothing for each.
struct Carrier {
  WorldPose world;  ///< As of the last `resolve`.
  DirtySet children;
};

/// World values far down a hierarchy that were asked for since the last `resolve`, with those of all above them.
struct KnownWorlds {
  struct Entry {
    WorldPose world;
    std::vector<std::uint32_t> children;  ///< Those that have had entries.
  };
  std::unordered_map<std::uint32_t, Entry> entries;
  DirtySet stale;  ///< Taken over from SceneState::stale, once the entries at and below them were dropped.

  void forget() {
    if (!entries.empty()) {
      entries = decltype(entries){};
    }
  }
};

}  // namespace myriad::detail
