#pragma once

#include <myriad/handle.hpp>
#include <myriad/surroundings.hpp>
#include <optional>
#include <string>
#include <vector>

namespace myriad {

class Node;

inline constexpr std::size_t max_worlds = (1U << 19U) - 1;

/// What a world has none of, it takes from its scene.
struct WorldDesc {
  std::string name{};
  std::optional<Color> ambient{};
  std::optional<Environment> environment{};
  std::optional<Color> background{};  ///< In place of the view's, and of the scene's sky.
  bool operator==(const WorldDesc&) const = default;
};

/// A part of a scene that only its own cameras see: see docs/views.md. Objects and lights in no world are in all.
class World : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] WorldDesc desc() const;
  void set(WorldDesc desc) const;
  /// `world.edit([](WorldDesc& w) { w.ambient = Color::grey(0.5F); })`
  template <std::invocable<WorldDesc&> Change>
  void edit(Change change) const {
    WorldDesc changed = desc();
    change(changed);
    set(std::move(changed));
  }
  /// Its topmost nodes in the order of their making, each followed by all below it. A copy has them in the same order.
  [[nodiscard]] std::vector<Node> nodes() const;
  /// The first of that name among `nodes`, or an empty handle.
  [[nodiscard]] Node find(std::string_view name) const;
  /// Around its own visible objects, as they are posed now.
  [[nodiscard]] Bounds bounds() const;
};

}  // namespace myriad
