#pragma once

#include "scene/scene_state.hpp"

// From handles to what they name, and back.
namespace myriad::detail {

/// For each type of handle: its name in errors, and for an asset, its pool.
template <class H>
struct Kind;
template <>
struct Kind<Node> {
  static constexpr const char* name = "node";
};
template <>
struct Kind<Mesh> {
  static constexpr const char* name = "mesh";
  static constexpr auto pool = &SceneState::meshes;
};
template <>
struct Kind<Material> {
  static constexpr const char* name = "material";
  static constexpr auto pool = &SceneState::materials;
};
template <>
struct Kind<Texture> {
  static constexpr const char* name = "texture";
  static constexpr auto pool = &SceneState::textures;
};
template <>
struct Kind<Shader> {
  static constexpr const char* name = "shader";
  static constexpr auto pool = &SceneState::shaders;
};
template <>
struct Kind<LevelGroup> {
  static constexpr const char* name = "level group";
  static constexpr auto pool = &SceneState::level_groups;
};
template <>
struct Kind<Model> {
  static constexpr const char* name = "model";
  static constexpr auto pool = &SceneState::models;
};

template <>
struct Kind<World> {
  static constexpr const char* name = "world";
  static constexpr auto pool = &SceneState::worlds;
};

/// Says why the handle cannot be used, with the scene of this id if one is given.
[[noreturn]] void fail_stale(const char* kind, const Handle& handle, std::uint32_t scene = 0);

/// For a handle of this scene.
template <class H>
[[nodiscard]] bool still_in(const SceneState& scene, const H& handle) {
  if constexpr (std::same_as<H, Node>) {
    return scene.nodes.holds(Access::filled_ref(handle));
  } else {
    return (scene.*Kind<H>::pool).find(Access::filled_ref(handle)) != nullptr;
  }
}

template <class H>
[[nodiscard]] bool is_alive(const H& handle) {
  const SceneState* scene = find_scene(Access::scene(handle));
  return scene != nullptr && still_in(*scene, handle);
}

struct Located {
  SceneState& scene;
  std::uint32_t index;
};

/// Raises an error for a stale handle.
template <class H>
[[nodiscard]] inline Located locate(const H& handle) {
  SceneState* scene = find_scene(Access::scene(handle));
  if (scene == nullptr || !still_in(*scene, handle)) [[unlikely]] {
    fail_stale(Kind<H>::name, handle);
  }
  return {*scene, Access::filled_ref(handle).index};
}

template <class H>
[[nodiscard]] auto& asset_of(const H& handle) {
  const auto [scene, index] = locate(handle);
  return (scene.*Kind<H>::pool)[index];
}

/// Raises an error unless the handle lives in this scene.
template <class H>
inline Ref ref_in(const SceneState& scene, const H& handle) {
  if (Access::scene(handle) != scene.id || !still_in(scene, handle)) [[unlikely]] {
    fail_stale(Kind<H>::name, handle, scene.id);
  }
  return Access::filled_ref(handle);
}

/// The same, but it may be empty.
template <class H>
inline Ref optional_ref_in(const SceneState& scene, const H& handle) {
  return handle ? ref_in(scene, handle) : Ref{};
}

template <class H>
[[nodiscard]] H handle_of(const SceneState& scene, Ref ref) {
  return ref ? Access::make<H>(scene.id, ref) : H{};
}

template <class H>
[[nodiscard]] std::vector<H> handles_of(const Model& model, std::vector<Ref> ModelAsset::* refs) {
  const auto [scene, index] = locate(model);
  std::vector<H> handles;
  for (const Ref ref : scene.models[index].*refs) {
    handles.push_back(handle_of<H>(scene, ref));
  }
  return handles;
}

template <class Value>
[[nodiscard]] Value column_value(const Node& node, Column<Value> NodeTable::* column) {
  const auto [scene, slot] = locate(node);
  return (scene.nodes.*column)[slot];
}

[[nodiscard]] inline bool has_flag(const Node& node, std::uint16_t bit) {
  const auto [scene, slot] = locate(node);
  return scene.nodes.has(slot, bit);
}

/// Empty for `none`.
[[nodiscard]] inline Node node_at(const SceneState& scene, std::uint32_t slot) {
  return slot == none ? Node{} : Access::make<Node>(scene.id, {slot, scene.nodes.cores[slot].generation});
}

}  // namespace myriad::detail
