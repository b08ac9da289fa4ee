#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <myriad/staging.hpp>
#include <ranges>

#include "base/fail.hpp"
#include "geometry/motion.hpp"
#include "math/orientation.hpp"
#include "scene/deformers.hpp"
#include "scene/rigs/posed_parts.hpp"
#include "staging/upright.hpp"

namespace myriad {
namespace {

using DVec4 = glm::dvec4;

constexpr double filled = 0.88;  // of the picture's width or height

/// Empty if its levels were removed.
Mesh finest_mesh(const Part& part) {
  if (!part.levels) {
    return part.mesh;
  }
  return part.levels.alive() ? part.levels.desc().levels.front().mesh : Mesh{};
}

using Directions = std::array<DVec3, 4>;

/// How far some points in a pose reach along each of four directions. There must be at least one.
DVec4 reach_of(std::span<const Vec3> points, const DMat4& pose, const Directions& directions) {
  DVec4 reach{0};
  for (int i = 0; i < 4; ++i) {
    const DVec4 plane = DVec4{directions.at(i), 0} * pose;
    const auto along = [&](Vec3 point) { return glm::dot(plane, DVec4{point, 1}); };
    reach[i] = std::ranges::max(points | std::views::transform(along));
  }
  return reach;
}

/// The same for a box.
DVec4 reach_of(const Bounds& box, const DMat4& pose, const Directions& directions) {
  DVec4 reach{0};
  for (int i = 0; i < 4; ++i) {
    const DVec4 plane = DVec4{directions.at(i), 0} * pose;
    reach[i] = glm::dot(plane, DVec4{box.center(), 1}) + glm::dot(glm::abs(DVec3{plane}), box.size() / 2.0);
  }
  return reach;
}

/// The same for a part that has vertices, as joints and morph targets hold it now.
DVec4 reach_of(const Scene& scene, Node node, const Part& part, const Directions& directions) {
  constexpr std::size_t many_copies = 64;  // of such a mesh only the box counts, so the time follows the file's size
  const Mesh mesh = finest_mesh(part);
  const bool by_box = part.levels || mesh.usage().users >= many_copies;
  const DMat4 pose = node.world_from_local();
  const detail::SceneState& state = detail::Access::state(scene);
  const std::uint32_t slot = detail::Access::ref(node).index;
  if (!mesh.has_data()) {
    return reach_of(mesh.bounds(), pose, directions);
  }
  if (!geometry::can_deform(mesh.data()) || detail::pose_size(state, slot) == detail::PoseSize{}) {
    return by_box ? reach_of(mesh.bounds(), pose, directions) : reach_of(mesh.data().positions, pose, directions);
  }
  return by_box ? reach_of(node.world_bounds(), DMat4{1}, directions)
                : reach_of(detail::posed_positions(state, slot, detail::Access::ref(mesh).index), pose, directions);
}

/// The same for the scene, once `Scene::bounds` has brought its poses up to date.
DVec4 reach_along(const Scene& scene, const Directions& directions) {
  DVec4 reach{-std::numeric_limits<double>::infinity()};
  for (const Node node : scene.nodes()) {
    for (const Part& part : node.parts()) {
      if (const Mesh mesh = finest_mesh(part); mesh.alive() && !mesh.bounds().empty() && node.visible_in_world()) {
        reach = glm::max(reach, reach_of(scene, node, part, directions));
      }
    }
  }
  return reach;
}

/// The nearest eye that sees every vertex along the third of `axes`. They are doubles, or a model far from the origin
/// would slip out of view.
DVec3 fitting_eye(const Scene& scene, const glm::dmat3& axes, DVec2 half_view, std::optional<DVec3> target) {
  const DVec3 right = axes[0];
  const DVec3 up = axes[1];
  const DVec3 back = axes[2];
  // These are the outward normals of the view's sides, and the eye must reach as far along each as the scene does.
  const DVec4 reach = reach_along(scene, {right + (half_view.x * back), up + (half_view.y * back),
                                          -right + (half_view.x * back), -up + (half_view.y * back)});
  const DVec2 high{reach[0], reach[1]};
  const DVec2 low{reach[2], reach[3]};
  const DVec2 across = target ? DVec2{glm::dot(*target, right), glm::dot(*target, up)} : (high - low) / 2.0;
  const DVec2 depth = glm::max(high - across, low + across) / half_view;
  return (across.x * right) + (across.y * up) + (std::max(depth.x, depth.y) * back);
}

}  // namespace

Camera frame_scene(const Scene& scene, Size picture, const FramingOptions& options) {
  if (const bool has_direction = glm::length(options.toward_eye) > 0; !has_direction) {
    fail(ErrorCode::invalid_argument, "toward_eye must be a direction");
  }
  const Bounds bounds = scene.bounds();
  const double extent = bounds.empty() ? 0 : glm::length(bounds.size());
  const DVec3 target = options.target.value_or(bounds.empty() ? DVec3{0} : bounds.center());
  const DVec3 back = staging::from_y_up(options.toward_eye, scene.options().up);
  const double metre = 1 / scene.options().metres_per_unit;
  PerspectiveLens lens{.fov = options.fov, .near_plane = PerspectiveLens{}.near_plane * metre};
  Camera camera{.position = target + (metre * back), .rotation = look_rotation(-back, scene.up())};
  if (options.eye) {
    camera.position = *options.eye;
    if (target != camera.position) {  // an eye at the model's centre keeps the usual direction
      camera.look_at(target, scene.up());
    }
  } else if (extent > 0) {
    const double half_height = filled * std::tan(lens.fov / 2.0);
    const double half_width = half_height * std::max(picture.width, 1U) / std::max(picture.height, 1U);
    camera.position = fitting_eye(scene, look_axes(-back, scene.up()), {half_width, half_height}, options.target);
    if (options.target && glm::dot(camera.position - target, back) <= 0) {
      camera.position = target + (0.1 * extent * back);  // a target far in front of the model
    }
  }
  // Reversed float depth keeps its precision at any range, so the planes need only avoid clipping.
  lens.near_plane = std::min(extent > 0 ? extent * 1e-4 : lens.near_plane, lens.near_plane);
  camera.lens = lens;
  return camera;
}

}  // namespace myriad
