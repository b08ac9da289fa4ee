#pragma once

#include "scene/query/triangle_search.hpp"
#include "scene/scene_state.hpp"

namespace myriad::detail {

/// What a part draws at full detail, with its node's overrides.
class PartSurface {
 public:
  /// Nothing for a part that the filter leaves out, or that draws nothing since something it uses was removed.
  [[nodiscard]] static std::optional<PartSurface> at(const SceneState& scene, std::uint32_t slot,
                                                     const QueryFilter& filter);

  [[nodiscard]] std::uint32_t mesh() const { return mesh_; }
  [[nodiscard]] CullMode cull() const { return changes_->cull.value_or(material_->cull); }
  /// Whether `is_cut_out` can hold anywhere.
  [[nodiscard]] bool has_holes() const { return mode() == AlphaMode::masked || material_->object_effects; }
  /// Whether a section through it gets a cap, if its mesh is closed.
  [[nodiscard]] bool is_solid() const;
  /// By its alpha mask or its dissolve, as forward.wgsl decides. A user's shader is not run.
  [[nodiscard]] bool is_cut_out(const TriangleHit& hit) const;
  [[nodiscard]] float opacity(const TriangleHit& hit) const;

 private:
  PartSurface(const SceneState& scene, std::uint32_t slot)
      : scene_{&scene}, slot_{slot}, owner_{scene.nodes.owner(slot)} {}

  [[nodiscard]] AlphaMode mode() const { return changes_->alpha_mode.value_or(material_->alpha_mode); }
  /// Of the material, its map and the vertices.
  [[nodiscard]] float alpha(const TriangleHit& hit) const;
  [[nodiscard]] DVec2 first_uv(const TriangleHit& hit) const;
  [[nodiscard]] bool is_dissolved(const TriangleHit& hit) const;

  const SceneState* scene_;
  std::uint32_t slot_;
  std::uint32_t owner_;
  std::uint32_t mesh_ = 0;
  const MaterialDesc* material_ = nullptr;
  const MaterialOverride* changes_ = nullptr;
};

}  // namespace myriad::detail
