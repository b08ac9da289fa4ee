#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/part_bounds.hpp"
#include "scene/query/query_tree.hpp"

namespace myriad {

using namespace detail;

namespace {

/// What a part draws at full detail.
struct Surface {
  std::uint32_t mesh = 0;
  CullMode cull = MaterialDesc{}.cull;
};

/// Nothing for a part that the filter leaves out, or that draws nothing since something it uses was removed.
std::optional<Surface> surface_at(const SceneState& scene, std::uint32_t slot, const QueryFilter& filter) {
  const NodeTable& nodes = scene.nodes;
  if ((nodes.layers[nodes.owner(slot)] & filter.layers) == 0 ||
      (!filter.include_hidden && nodes.has(slot, flag::hidden_in_world))) {
    return {};
  }
  AppearanceKey key = scene.appearances[nodes.appearances[slot]].key;
  if (const LevelGroupAsset* group = scene.level_groups.find(key.levels)) {
    const Level& finest = group->desc.levels.front();
    key.mesh = Access::ref(finest.mesh);
    key.material = finest.material ? Access::ref(finest.material) : key.material;
  }
  const MaterialAsset* material = scene.materials.find(key.material);
  if (scene.meshes.find(key.mesh) == nullptr || (key.material && material == nullptr)) {
    return {};
  }
  Surface surface{key.mesh.index};
  if (material != nullptr) {
    surface.cull = material->desc.cull;
  }
  if (const Customisation* custom = scene.customisations.find(key.customisation)) {
    surface.cull = custom->material.cull.value_or(surface.cull);
  }
  return surface;
}

std::uint32_t part_number(const NodeTable& nodes, std::uint32_t slot) {
  std::uint32_t number = 0;
  if (nodes.has(slot, flag::extra_part)) {
    number = 1;
    for (std::uint32_t part = nodes.links[nodes.owner(slot)].first_child; part != slot; part = nodes.links[part].next) {
      ++number;
    }
  }
  return number;
}

/// A mirrored billboard is upside down if its Y points down, and otherwise flipped from left to right.
Vec3 billboard_scale(const World& pose) {
  Vec3 scale{glm::length(pose.basis[0]), glm::length(pose.basis[1]), glm::length(pose.basis[2])};
  if (pose.mirrored) {
    scale[pose.basis[1].y < -scale.y / 2 ? 1 : 0] *= -1;
  }
  return scale;
}

/// As it is drawn. A billboard faces the ray, as it would a camera that looked along it.
World pose_for_ray(const SceneState& scene, std::uint32_t slot, const Ray& ray) {
  World pose{scene.drawn_position(slot), scene.drawn_basis(slot), scene.nodes.has(slot, flag::mirrored)};
  if (scene.nodes.has(scene.nodes.owner(slot), flag::billboard)) {
    pose.basis = basis_of(look_rotation(ray.direction, scene.up()), billboard_scale(pose), Vec3{0});
  }
  return pose;
}

Ray checked_unit_ray(const Ray& ray) {
  check_finite("the ray's origin", ray.origin);
  check_direction("the ray's direction", ray.direction);
  const DVec3 sizes = glm::abs(ray.direction);
  return {ray.origin, glm::normalize(ray.direction / sizes[longest_axis(sizes)])};  // its square cannot overflow
}

template <class Volume>
std::vector<Node> nodes_touching(SceneState& scene, const Volume& volume, const QueryFilter& filter) {
  std::vector<std::uint32_t> slots;
  QueryTree::of(scene).parts().inside(
      [&](const Bounds& bounds) { return volume.intersects(bounds); },
      [&](std::uint32_t slot) {
        if (surface_at(scene, slot, filter) && volume.intersects(drawn_part_bounds(scene, slot))) {
          slots.push_back(scene.nodes.owner(slot));
        }
      });
  std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  std::vector<Node> nodes(slots.size());
  std::ranges::transform(slots, nodes.begin(), [&](std::uint32_t slot) { return node_at(scene, slot); });
  return nodes;
}

}  // namespace

std::optional<RayHit> Scene::cast_ray(const Ray& ray, const RayOptions& options) const {
  SceneState& scene = Access::state(*this);
  const RaySpace space{checked_unit_ray(ray)};
  if (!(options.max_distance >= 0)) {
    fail(ErrorCode::invalid_argument, "max_distance is {}, but must be at least 0", options.max_distance);
  }
  QueryTree& tree = QueryTree::of(scene);
  std::optional<RayHit> nearest;
  double reach = options.max_distance;
  tree.parts().along(space.ray, reach, [&](std::uint32_t slot) {
    const std::optional<Surface> surface = surface_at(scene, slot, options.filter);
    if (!surface || scene.meshes[surface->mesh].data->topology != Topology::triangles) {
      return;
    }
    const std::optional<TriangleHit> found =
        tree.cast(slot, surface->mesh, pose_for_ray(scene, slot, space.ray),
                  options.culled_faces ? CullMode::none : surface->cull, space, reach);
    if (!found) {
      return;
    }
    const RayHit hit{node_at(scene, scene.nodes.owner(slot)),
                     found->distance,
                     space.ray.origin + (space.ray.direction * found->distance),
                     glm::normalize(found->normal),
                     part_number(scene.nodes, slot),
                     found->triangle};
    // Ties go by id, so that the answer does not depend on the shape of the tree.
    if (!nearest ||
        std::tie(hit.distance, hit.node, hit.part) < std::tie(nearest->distance, nearest->node, nearest->part)) {
      nearest = hit;
      reach = hit.distance;
    }
  });
  return nearest;
}

std::vector<Node> Scene::query(const Bounds& box, const QueryFilter& filter) const {
  if (glm::any(glm::isnan(box.min)) || glm::any(glm::isnan(box.max))) {
    fail(ErrorCode::invalid_argument, "a corner of the box is not a number");
  }
  return nodes_touching(Access::state(*this), box, filter);
}

std::vector<Node> Scene::query(const Frustum& frustum, const QueryFilter& filter) const {
  for (const glm::dvec4& plane : frustum.planes) {
    if (!is_finite(DVec3{plane}) || std::isnan(plane.w)) {
      fail(ErrorCode::invalid_argument, "the frustum has the plane ({}, {}, {}, {}), which is not finite", plane.x,
           plane.y, plane.z, plane.w);
    }
  }
  return nodes_touching(Access::state(*this), frustum, filter);
}

}  // namespace myriad
