#pragma once

#include <map>
#include <memory>
#include <myriad/scene.hpp>

#include "scene/assets.hpp"
#include "scene/changes.hpp"
#include "scene/node_table.hpp"

namespace myriad::detail {

/// A scene's data. Renderers and queries read it after `publish`, and write nothing.
struct SceneState {
  std::uint32_t id = 0;  ///< What handles hold. No two scenes that live, or lived recently, share one.
  SceneOptions options;  ///< Its `jobs` is never null.
  Color ambient = Color::grey(0.2F);

  NodeTable nodes;
  std::map<std::uint32_t, Light> lights;  ///< By slot.
  std::map<std::uint32_t, Bounds> occluders;

  Pool<MeshAsset> meshes;
  Pool<MaterialAsset> materials;
  Pool<TextureAsset> textures;
  Pool<LevelGroupAsset> level_groups;
  Pool<Customisation> customisations;
  Pool<Appearance> appearances;

  /// A record of changes for a new reader, in which everything that exists is marked.
  [[nodiscard]] std::shared_ptr<Changes> subscribe();
  /// Brings world poses up to date, takes in finished levels, and adds all changes to every reader's record.
  /// Costs O(changes).
  void publish();

  /// Starts making a mesh's levels in the background, unless it has them, awaits them, or is not worth them.
  void request_levels(std::uint32_t mesh);
  /// Returns when the next `publish` will take in the levels requested for these meshes. This thread helps.
  void await_levels(std::span<const std::uint32_t> mesh_indices);

  /// What a part is culled by, in its node's space. Empty if its mesh was removed.
  [[nodiscard]] Bounds local_bounds(const AppearanceKey& key) const;
};

/// The scene with this id, or null if it is gone. Safe from any thread.
[[nodiscard]] SceneState* find_scene(std::uint32_t id);

/// The library's way into handles and scenes.
struct Access {
  template <class H>
  [[nodiscard]] static H make(std::uint32_t scene, Ref ref) {
    H made;
    Handle& handle = made;
    handle.scene_ = scene;
    handle.index_ = ref.index;
    handle.generation_ = ref.generation;
    return made;
  }
  [[nodiscard]] static std::uint32_t scene(const Handle& handle) { return handle.scene_; }
  [[nodiscard]] static Ref ref(const Handle& handle) { return handle ? Ref{handle.index_, handle.generation_} : Ref{}; }
  /// Raises an error for a scene that was moved from.
  [[nodiscard]] static SceneState& state(const Scene& scene);
};

}  // namespace myriad::detail
