#pragma once

#include <unordered_map>

#include "scene/query/moving_tree.hpp"
#include "scene/query/triangle_search.hpp"
#include "scene/scene_state.hpp"

namespace myriad::detail {

/// The boxes of a scene's parts, hidden ones too, named by slot. It is one of the scene's readers.
class QueryTree {
 public:
  /// The scene's, built if need be and brought up to date. Costs O(changes) once it is built.
  [[nodiscard]] static QueryTree& of(SceneState& scene);

  explicit QueryTree(SceneState& scene);

  [[nodiscard]] const BoxTree& parts() const { return tree_; }
  /// At a mesh of the slot's part, deformed as it is now.
  [[nodiscard]] std::optional<TriangleHit> cast(std::uint32_t slot, std::uint32_t mesh, const WorldPose& pose,
                                                const HitFilter& filter, const RaySpace& space, double reach);
  [[nodiscard]] bool is_closed(std::uint32_t mesh) { return searches_[mesh].is_closed(scene_->meshes[mesh]); }

 private:
  /// A mesh or a level group: what gives parts their local bounds.
  struct Shape {
    Bounds bounds;  ///< As the tree has them.
    std::uint32_t first_user = none;
  };
  /// A slot's place in the list of its shape's users.
  struct User {
    std::uint32_t shape = none;
    std::uint32_t next = none;
    std::uint32_t previous = none;
  };
  /// Kept until the pose changes, for the rays that follow.
  struct PosedMesh {
    MeshAsset mesh;
    TriangleSearch search;
  };

  void catch_up();
  void drop_outdated_poses();
  /// Marks the users of shapes whose bounds changed, and lists each slot under its new shape.
  void follow_assets();
  void follow_user(std::uint32_t slot);
  void follow_shapes();
  void follow_shape(const AppearanceKey& key);
  void rebuild();

  SceneState* scene_;
  std::shared_ptr<Changes> changes_;
  MovingTree tree_;
  std::vector<Shape> shapes_;                           ///< Meshes at even indices, and level groups at odd ones.
  std::vector<User> users_;                             ///< By slot.
  std::vector<TriangleSearch> searches_;                ///< By mesh.
  std::unordered_map<std::uint32_t, PosedMesh> posed_;  ///< By slot.
  std::size_t posed_vertices_ = 0;
  DirtySet grouped_meshes_;  ///< Those that have been in a level group. When one changes, all groups are checked.
};

}  // namespace myriad::detail
