#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/dirty_set.hpp"

namespace myriad::detail {

struct MeshEdit {
  enum class Kind : std::uint8_t { vertices, indices };
  std::uint32_t mesh = 0;
  Kind kind = Kind::vertices;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// What changed since its holder last cleared it. Each reader of a scene (a renderer, the query tree) has its own, so
/// none misses a change or pays for another's pace. Additions and removals count as changes.
struct Changes {
  // By slot. A new slot is in all three, and a removed one in `states`.
  DirtySet positions;  ///< In the world.
  DirtySet bases;      ///< In the world.
  DirtySet
      states;  ///< Appearance, flags, layers, world, label, colour or displacement; for an extra part, its owner's too.
  DirtySet earlier_positions;  ///< In EarlierPoses.
  DirtySet earlier_bases;
  DirtySet poses;      ///< Nodes whose skin or morph weights may have changed, come or gone.
  DirtySet deformers;  ///< Those of `poses` that more than the clock has changed.
  DirtySet mounts;     ///< Slots that have joined or left NodeTable::riders.

  // By index in the pool.
  DirtySet appearances;   ///< Also when its capacity or its customisation changed.
  DirtySet meshes;        ///< Added, removed or replaced.
  DirtySet mesh_details;  ///< Bounds, draw count or levels changed.
  DirtySet materials;
  DirtySet textures;
  DirtySet level_groups;
  DirtySet shaders;
  DirtySet carriers;
  DirtySet worlds;  ///< Added, removed, or given another description.
  /// Rewritten ranges. It stays short: past a few thousand, a reader's edits turn into `meshes` marks.
  std::vector<MeshEdit> mesh_edits;

  bool lights = false;   ///< One was set or removed. Their nodes' poses and flags are in the sets above.
  bool cleared = false;  ///< Scene::clear ran: forget everything. All that was added since is marked.

  /// What a renderer has taken in, but not uploaded yet. Only a renderer's record has one, which `clear` leaves.
  struct Backlog {
    DirtySet meshes;
    bool materials = false;
  };
  std::optional<Backlog> backlog;

  [[nodiscard]] bool any() const;
  void add(const MeshEdit& edit);
  /// Leaves no edit of a mesh that is in `meshes`, so every range lies inside its mesh.
  void merge(const Changes& other);
  void clear();
};

}  // namespace myriad::detail
