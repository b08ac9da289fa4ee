#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/curved_lens.hpp"
#include "scene/handles.hpp"
#include "scene/query/part_surface.hpp"
#include "scene/query/query_tree.hpp"
#include "scene/visibility_rules.hpp"

namespace myriad {

using namespace detail;

namespace {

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
Vec3 billboard_scale(const WorldPose& pose) {
  Vec3 scale{glm::length(pose.basis[0]), glm::length(pose.basis[1]), glm::length(pose.basis[2])};
  if (pose.mirrored) {
    scale[pose.basis[1].y < -scale.y / 2 ? 1 : 0] *= -1;
  }
  return scale;
}

Ray checked_unit_ray(const Ray& ray) {
  check_finite("the ray's origin", ray.origin);
  check_direction("the ray's direction", ray.direction);
  const DVec3 sizes = glm::abs(ray.direction);
  return {ray.origin, glm::normalize(ray.direction / sizes[longest_axis(sizes)])};  // its square cannot overflow
}

/// The stretch of a ray that section planes keep.
struct KeptSpan {
  KeptSpan(const Ray& ray, const RayOptions& options) : leaves{options.max_distance} {
    for (const SectionPlane& plane : options.sections) {
      cut(ray, {DVec3{plane.normal}, -glm::dot(DVec3{plane.normal}, plane.point)});
    }
    if (const auto curve = options.camera ? CurvedLens::of(options.camera->lens) : std::nullopt) {
      leaves = std::min(leaves,
                        curve->far_distance - glm::distance(ray.origin, DVec3{options.camera->world_from_view()[3]}));
    } else if (options.camera) {
      // With reversed depth, what lies past the far plane has a negative z.
      const DMat4 clip_from_world =
          options.camera->clip_from_view({1, 1}) * glm::inverse(options.camera->world_from_view());
      const glm::dvec4 far_plane = -glm::transpose(clip_from_world)[2];
      if (glm::dot(DVec3{far_plane}, ray.direction) > 0) {
        cut(ray, far_plane);
      }
    }
  }

  /// Takes away what lies on the plane's positive side.
  void cut(const Ray& ray, const glm::dvec4& plane) {
    const double height = glm::dot(DVec3{plane}, ray.origin) + plane.w;
    const double slope = glm::dot(DVec3{plane}, ray.direction);
    if (slope == 0) {
      leaves = height > 0 ? -1 : leaves;
    } else if (slope > 0) {
      leaves = std::min(leaves, -height / slope);
    } else if (-height / slope > enters) {
      enters = -height / slope;
      entry_normal = glm::normalize(DVec3{plane});
    }
  }

  double enters = 0;
  double leaves;
  Vec3 entry_normal{0};  ///< If `enters` is above 0.
};

class RayCaster {
 public:
  RayCaster(SceneState& scene, const Ray& unit_ray, const RayOptions& options)
      : scene_{scene}, tree_{QueryTree::of(scene)}, space_{unit_ray}, options_{options}, kept_{unit_ray, options} {
    if (options.camera) {
      world_from_view_ = options.camera->world_from_view();
    }
  }

  std::optional<RayHit> cast() {
    if (kept_.enters > kept_.leaves) {
      return {};
    }
    const std::optional<RayHit> cap = options_.section_caps && kept_.enters > 0 ? find_cap() : std::nullopt;
    return cap ? cap : find_surface();
  }

 private:
  [[nodiscard]] DVec3 point_at(double distance) const { return space_.ray.origin + (space_.ray.direction * distance); }

  /// As it is drawn. With no camera, a billboard faces the ray as it would a camera that looked along it.
  [[nodiscard]] WorldPose pose_of(std::uint32_t slot) const {
    WorldPose pose{scene_.drawn_position(slot), scene_.drawn_basis(slot), scene_.nodes.has(slot, flag::mirrored)};
    if (scene_.nodes.has(scene_.nodes.owner(slot), flag::billboard)) {
      const Quat facing = world_from_view_
                              ? look_rotation(-DVec3{(*world_from_view_)[2]}, DVec3{(*world_from_view_)[1]})
                              : look_rotation(space_.ray.direction, scene_.up());
      pose.basis = basis_of(facing, billboard_scale(pose), Vec3{0});
    }
    return pose;
  }

  [[nodiscard]] bool is_too_far(std::uint32_t slot) const {
    const AppearanceKey& key = scene_.appearances[scene_.nodes.appearances[slot]].key;
    if (!world_from_view_ || key.draw_distance == 0) {
      return false;
    }
    const DVec3 offset = key.billboard ? DVec3{0} : DMat3{scene_.drawn_basis(slot)} * scene_.local_bounds(key).center();
    return glm::distance(scene_.drawn_position(slot) + offset, DVec3{(*world_from_view_)[3]}) > key.draw_distance;
  }

  [[nodiscard]] std::optional<PartSurface> triangles_at(std::uint32_t slot) const {
    std::optional<PartSurface> surface = PartSurface::at(scene_, slot, options_.filter);
    const bool counts =
        surface && scene_.meshes[surface->mesh()].data->topology == Topology::triangles && !is_too_far(slot);
    return counts ? surface : std::nullopt;
  }

  [[nodiscard]] RayHit hit_of(std::uint32_t slot, const TriangleHit& found) const {
    return {node_at(scene_, scene_.nodes.owner(slot)),
            found.distance,
            point_at(found.distance),
            glm::normalize(found.normal),
            part_number(scene_.nodes, slot),
            found.triangle};
  }

  /// Ties go by id, so that the answer does not depend on the shape of the tree.
  static void keep_nearer(std::optional<RayHit>& nearest, const RayHit& hit) {
    if (!nearest ||
        std::tie(hit.distance, hit.node, hit.part) < std::tie(nearest->distance, nearest->node, nearest->part)) {
      nearest = hit;
    }
  }

  std::optional<RayHit> find_surface() {
    std::optional<RayHit> nearest;
    double reach = kept_.leaves;
    tree_.parts().along(space_.ray, reach, [&](std::uint32_t slot) {
      const std::optional<PartSurface> surface = triangles_at(slot);
      if (!surface) {
        return;
      }
      HitFilter filter{options_.culled_faces ? CullMode::none : surface->cull()};
      if (kept_.enters > 0 || options_.min_opacity > 0 || (surface->has_holes() && !options_.cut_outs)) {
        filter.accepts = [this, &surface](const TriangleHit& hit) {
          return hit.distance >= kept_.enters && (options_.cut_outs || !surface->is_cut_out(hit)) &&
                 (options_.min_opacity == 0 || surface->opacity(hit) >= options_.min_opacity);
        };
      }
      if (const auto found = tree_.cast(slot, surface->mesh(), pose_of(slot), filter, space_, reach)) {
        keep_nearer(nearest, hit_of(slot, *found));
        reach = nearest->distance;
      }
    });
    return nearest;
  }

  /// As in caps.wgsl: the ray's exits minus its entries, from the plane on, count the solids that it is inside. The cap
  /// belongs to the one that it leaves first.
  std::optional<RayHit> find_cap() {
    const DVec3 entry = point_at(kept_.enters);
    int solids = 0;
    std::optional<RayHit> first_exit;
    const auto count_crossings = [&](std::uint32_t slot) {
      const std::optional<PartSurface> surface = triangles_at(slot);
      if (!surface || !surface->is_solid() || !tree_.is_closed(surface->mesh())) {
        return;
      }
      int inside = 0;
      std::optional<RayHit> exit;
      for (const TriangleHit& crossing : crossings_of(slot, surface->mesh())) {
        inside += crossing.is_front ? -1 : 1;
        exit = exit || crossing.is_front ? exit : hit_of(slot, crossing);
      }
      solids += inside;
      if (inside > 0) {
        keep_nearer(first_exit, *exit);
      }
    };
    tree_.parts().inside([&](const Bounds& box) { return box.intersects({entry, entry}); }, count_crossings);
    if (solids <= 0) {
      return {};
    }
    return RayHit{first_exit->node, kept_.enters,         entry, kept_.entry_normal,
                  first_exit->part, first_exit->triangle, true};
  }

  /// Past the entry, nearest first. Where the ray meets an edge or a corner, its triangles count once.
  std::vector<TriangleHit> crossings_of(std::uint32_t slot, std::uint32_t mesh) {
    std::vector<TriangleHit> crossings;
    const HitFilter gather{.accepts = [&](const TriangleHit& hit) {
      const auto is_the_same = [&](const TriangleHit& other) {
        return other.is_front == hit.is_front && std::abs(other.distance - hit.distance) <= 1e-12 * hit.distance &&
               std::min({hit.weights.x, hit.weights.y, hit.weights.z}) == 0;
      };
      if (hit.distance >= kept_.enters && std::ranges::none_of(crossings, is_the_same)) {
        crossings.push_back(hit);
      }
      return false;
    }};
    std::ignore = tree_.cast(slot, mesh, pose_of(slot), gather, space_, std::numeric_limits<double>::infinity());
    std::ranges::sort(crossings, {}, [](const TriangleHit& hit) { return std::pair{hit.distance, hit.triangle}; });
    return crossings;
  }

  SceneState& scene_;
  QueryTree& tree_;
  RaySpace space_;
  const RayOptions& options_;
  KeptSpan kept_;
  std::optional<DMat4> world_from_view_;
};

}  // namespace

std::optional<RayHit> Scene::cast_ray(const Ray& ray, const RayOptions& options) const {
  SceneState& scene = Access::state(*this);
  const Ray unit_ray = checked_unit_ray(ray);
  if (!(options.max_distance >= 0)) {
    fail(ErrorCode::invalid_argument, "max_distance is {}, but must be at least 0", options.max_distance);
  }
  check_min_opacity(options.min_opacity);
  check_sections("the ray's", options.sections);
  return RayCaster{scene, unit_ray, options}.cast();
}

}  // namespace myriad
