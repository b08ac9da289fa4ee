#pragma once

#include <cstdint>

namespace myriad {
class Scene;
}

namespace myriad::detail {

/// What the reader of a file remembers of the nodes that it made, so that they can be saved as they came. The scene
/// tells it what becomes of those that have `flag::from_file`.
struct Provenance {
  virtual ~Provenance() = default;
  virtual void node_copied(std::uint32_t from, std::uint32_t to) = 0;
  virtual void node_removed(std::uint32_t slot) = 0;
  /// After `Scene::remove` of nodes, when the scene is whole again and assets can be removed.
  virtual void removal_ended(Scene& scene) = 0;
};

}  // namespace myriad::detail
