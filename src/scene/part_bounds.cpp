#include "scene/part_bounds.hpp"

#include "geometry/mesh_checks.hpp"
#include "scene/pose.hpp"
#include "scene/rigs/posed_parts.hpp"

namespace myriad::detail {
namespace {

/// How far from its origin a billboard reaches, whichever way it faces.
double billboard_radius(const Bounds& local, const DMat3& basis) {
  const DVec3 scale{glm::length(basis[0]), glm::length(basis[1]), glm::length(basis[2])};
  return glm::length(scale * glm::max(glm::abs(local.min), glm::abs(local.max)));
}

Bounds placed(const AppearanceKey& key, const Bounds& local, const Mat3& basis, const DVec3& position) {
  if (!key.billboard || local.empty()) {
    return local.transformed(matrix_of(basis, position));
  }
  const double radius = billboard_radius(local, basis);
  return {position - radius, position + radius};
}

/// In the part's own space. A deformed mesh is skinned if `vertices_left` allows.
Bounds current_bounds(SceneState& scene, std::uint32_t slot, const AppearanceKey& key, std::size_t& vertices_left) {
  if (key.pose_bounds == none) {
    scene.for_each_mesh(key, [&](std::uint32_t mesh) { tighten_bounds(scene, mesh); });
    return scene.mesh_bounds(key);
  }
  if (vertices_left == 0) {
    return posed_joint_bounds(scene, slot);
  }
  Bounds bounds;
  scene.for_each_mesh(key, [&](std::uint32_t mesh) {
    const std::vector<Vec3> positions = posed_positions(scene, slot, mesh);
    vertices_left -= std::min(vertices_left, positions.size());
    bounds.include(geometry::bounds_of(positions));
  });
  return bounds;
}

}  // namespace

void tighten_bounds(SceneState& scene, std::uint32_t mesh) {
  MeshAsset& asset = scene.meshes[mesh];
  if (std::exchange(asset.moved_vertices, 0) == 0) {
    return;
  }
  if (const Bounds exact = geometry::bounds_of(asset.data->positions); exact != asset.bounds) {
    asset.bounds = exact;
    scene.pending.mesh_details.mark(mesh);
  }
}

Bounds swept_part_bounds(const SceneState& scene, std::uint32_t slot) {
  const Appearance* appearance = scene.appearances.find(scene.nodes.appearances[slot]);
  if (appearance == nullptr) {
    return {};
  }
  const EarlierPoses& earlier = scene.interpolation;
  const Bounds local = scene.mesh_bounds(appearance->key);
  if (!appearance->key.billboard || local.empty()) {
    return earlier.swept(scene.nodes, slot, local);
  }
  const double radius = std::max(billboard_radius(local, scene.nodes.world_basis(slot)),
                                 earlier.turning.contains(slot) ? billboard_radius(local, earlier.bases[slot]) : 0);
  const Bounds path = earlier.swept(scene.nodes, slot, {DVec3{0}, DVec3{0}});
  return {path.min - radius, path.max + radius};
}

Bounds drawn_part_bounds(SceneState& scene, std::uint32_t slot) {
  const AppearanceKey& key = scene.appearances[scene.nodes.appearances[slot]].key;
  std::size_t no_vertices = 0;
  return placed(key, current_bounds(scene, slot, key, no_vertices), scene.drawn_basis(slot),
                scene.drawn_position(slot));
}

void PartsBounds::include(std::uint32_t slot) {
  const NodeTable& nodes = scene_->nodes;
  if (const Appearance* appearance = scene_->appearances.find(nodes.appearances[slot])) {
    const Bounds local = current_bounds(*scene_, slot, appearance->key, vertices_left_);
    bounds_.include(placed(appearance->key, local, nodes.world_basis(slot), nodes.world_position(slot)));
  }
}

}  // namespace myriad::detail
