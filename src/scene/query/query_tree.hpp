#pragma once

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
  [[nodiscard]] TriangleSearch& triangles(std::uint32_t mesh) { return searches_[mesh]; }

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

  void catch_up();
  /// Marks the users of shapes whose bounds changed, and lists each slot under its new shape.
  void follow_assets();
  void follow_user(std::uint32_t slot);
  void follow_shapes();
  void follow_shape(const AppearanceKey& key);
  void rebuild();
  [[nodiscard]] Bounds bounds_at(std::uint32_t slot) const;

  SceneState* scene_;
  std::shared_ptr<Changes> changes_;
  MovingTree tree_;
  std::vector<Shape> shapes_;             ///< Meshes at even indices, and level groups at odd ones.
  std::vector<User> users_;               ///< By slot.
  std::vector<TriangleSearch> searches_;  ///< By mesh.
  DirtySet grouped_meshes_;  ///< Those that have been in a level group. A change to one has every group looked at.
};

}  // namespace myriad::detail
