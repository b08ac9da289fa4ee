#pragma once

#include "scene/rigs/rigs.hpp"

// A player's state outside any scene, so that it can be copied or saved, and given to other nodes.
namespace myriad::detail {

/// What plays, at one moment.
struct Playback {
  std::vector<Playing> playing{};
  double fade_left = 0;
  bool paused = false;
  std::vector<animation::Held> held{};
};

struct Binding {
  struct Target {
    std::uint32_t bone = 0;
    std::uint32_t node = 0;  ///< A slot.
    bool operator==(const Target&) const = default;
  };

  std::shared_ptr<RigAsset> asset{};
  std::vector<Target> moved{};     ///< Their bones have places.
  std::vector<Target> deformed{};  ///< By a skin or by morph weights.
  std::vector<Target> followers{};
  Playback playback{};

  [[nodiscard]] std::array<std::vector<Target>*, 3> lists() { return {&moved, &deformed, &followers}; }
};

/// Of a node that has a player, as it is now.
[[nodiscard]] Binding binding_of(const SceneState& scene, std::uint32_t node);

/// Gives a player to a node that has none. A model's player also makes the node a copy of that model.
void bind_player(SceneState& scene, std::uint32_t node, const Binding& binding);

/// Sets the followers and the playback of the node's existing player.
void resume_player(SceneState& scene, std::uint32_t node, const Binding& binding);

/// Makes `copy` one of the nodes that go when the model is removed.
void remember_copy(const NodeTable& nodes, ModelAsset& model, Ref copy);

}  // namespace myriad::detail
