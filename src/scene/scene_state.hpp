#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <map>
#include <memory>
#include <myriad/scene.hpp>
#include <set>

#include "scene/appearance_index.hpp"
#include "scene/assets.hpp"
#include "scene/changes.hpp"
#include "scene/emitters.hpp"
#include "scene/interpolation.hpp"
#include "scene/model_asset.hpp"
#include "scene/node_table.hpp"
#include "scene/plugin.hpp"
#include "scene/sprites.hpp"

namespace myriad::detail {

class QueryTree;
struct Motions;
struct Provenance;
struct Rigs;

[[noreturn]] void fail_moved_from();

/// The library's way into handles and scenes.
struct Access {
  template <class H>
  [[nodiscard]] static H make(std::uint32_t scene, Ref ref) {
    H made;
    Handle& handle = made;
    // Written as two halves, the pair would be read back from the stack as one, and that load waits for every earlier
    // store: `Scene::add` would take its cache misses one at a time.
    static_assert(std::endian::native == std::endian::little && offsetof(Handle, index_) == sizeof(scene));
    const std::uint64_t scene_and_index = scene | (std::uint64_t{ref.index} << 32U);
    std::memcpy(static_cast<void*>(&handle), &scene_and_index, sizeof(scene_and_index));
    handle.generation_ = ref.generation;
    return made;
  }
  [[nodiscard]] static std::uint32_t scene(const Handle& handle) { return handle.scene_; }
  [[nodiscard]] static Ref ref(const Handle& handle) { return handle ? Ref{handle.index_, handle.generation_} : Ref{}; }
  /// Of a handle that is known not to be empty.
  [[nodiscard]] static Ref filled_ref(const Handle& handle) { return {handle.index_, handle.generation_}; }
  /// Raises an error for a scene that was moved from.
  [[nodiscard]] static SceneState& state(const Scene& scene) {
    if (!scene.state_) [[unlikely]] {
      fail_moved_from();
    }
    return *scene.state_;
  }
};

struct WorldAsset {
  WorldDesc desc;
  std::vector<std::uint32_t> slots{};  ///< Of its nodes and their extra parts, in no order.
};

/// A scene's data. Renderers and queries read it after `publish`, and change nothing that users see.
struct SceneState {
  explicit SceneState(SceneOptions chosen);
  SceneState(const SceneState&) = delete;
  SceneState& operator=(const SceneState&) = delete;
  ~SceneState();

  std::uint32_t id = 0;  ///< What handles hold. No two scenes that live, or lived recently, share one.
  SceneOptions options;  ///< Its `jobs` is never null.
  Color ambient = Color::grey(0.2F);
  std::optional<Environment> environment;
  std::optional<Sky> sky;
  std::optional<Fog> fog;
  double time = 0;
  double time_scale = 1;
  double real_time = 0;
  bool paused = false;

  NodeTable nodes;
  std::map<std::uint32_t, Light> lights;      ///< By slot.
  std::map<std::uint32_t, Bounds> occluders;  ///< A change marks the slot in `Changes::states`.
  std::map<std::uint32_t, Lens> lenses;
  std::map<std::uint32_t, Emitter> emitters;
  EarlierPoses interpolation;
  std::shared_ptr<Rigs> rigs;              ///< Never null. Shared only so that this header needs none of its types.
  std::shared_ptr<Motions> motions;        ///< The same.
  std::shared_ptr<Provenance> provenance;  ///< Null until something comes from a document or a registry.

  Pool<MeshAsset> meshes;
  Pool<MaterialAsset> materials;
  Pool<TextureAsset> textures;
  Pool<LevelGroupAsset> level_groups;
  Pool<ShaderAsset> shaders;
  Pool<Customisation> customisations;
  Pool<Sprite> sprites;
  SpriteTally sprite_tally;
  Pool<Bounds> pose_bounds;
  Pool<Appearance> appearances;
  Pool<ModelAsset> models;
  Pool<WorldAsset> worlds;
  AppearanceIndex appearance_index;

  Changes pending;  ///< Since the last `publish`.
  DirtySet stale;   ///< Slots whose subtrees' world values wait for `resolve`.
  KnownWorlds known_worlds;
  std::vector<std::weak_ptr<Changes>> readers;
  DirtySet meshes_to_release;  ///< Those whose `to_release` was set, and may still be.
  DirtySet textures_to_release;
  std::shared_ptr<FinishedLevels> finished_levels = std::make_shared<FinishedLevels>();
  std::shared_ptr<QueryTree> query_tree;  ///< Shared only so that a program without queries links none of it.
  std::set<std::pair<int, const Plugin*>> plugins;

  void use(const Plugin& plugin) { plugins.emplace(plugin.order, &plugin); }
  /// Calls that hook of each plugin that has it, with this scene and the other arguments.
  template <class Hook, class... Arguments>
  void run_plugins(Hook Plugin::* hook, Arguments&... arguments) {
    for (const auto& [order, plugin] : plugins) {
      if (plugin->*hook != nullptr) {
        (plugin->*hook)(*this, arguments...);
      }
    }
  }

  [[nodiscard]] DVec3 up() const { return options.up == UpAxis::z ? DVec3{0, 0, 1} : DVec3{0, 1, 0}; }

  /// The world pose that a frame shows.
  [[nodiscard]] DVec3 drawn_position(std::uint32_t slot) const { return interpolation.drawn_position(nodes, slot); }
  [[nodiscard]] Mat3 drawn_basis(std::uint32_t slot) const { return interpolation.drawn_basis(nodes, slot); }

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
  /// The same, without the node's custom bounds.
  [[nodiscard]] Bounds mesh_bounds(const AppearanceKey& key) const;

  /// Calls `visit` with the index of the part's mesh, or of each of its levels' meshes, that was not removed.
  template <class Visit>
  void for_each_mesh(const AppearanceKey& key, const Visit& visit) const {
    if (meshes.find(key.mesh) != nullptr) {
      visit(key.mesh.index);
    } else if (const LevelGroupAsset* group = level_groups.find(key.levels)) {
      for (const Level& level : group->desc.levels) {
        if (const Ref mesh = Access::ref(level.mesh); meshes.find(mesh) != nullptr) {
          visit(mesh.index);
        }
      }
    }
  }
};

/// Where handles find their scenes. An id's low bits are its index, and the rest tell the scenes that sat there apart.
struct SceneEntry {
  std::atomic<std::uint32_t> id = 0;
  std::atomic<SceneState*> state = nullptr;
};
inline constexpr std::uint32_t scene_table_size = 1U << 14U;
extern std::array<SceneEntry, scene_table_size> scene_table;  ///< Entry 0 stays empty, for empty handles.

/// The scene with this id, or null if it is gone. Safe from any thread.
[[nodiscard]] inline SceneState* find_scene(std::uint32_t id) {
  const SceneEntry& entry = scene_table[id % scene_table_size];
  return entry.id.load(std::memory_order_relaxed) == id ? entry.state.load(std::memory_order_relaxed) : nullptr;
}

}  // namespace myriad::detail
