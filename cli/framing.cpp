#include "framing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <ranges>

#include "geometry/motion.hpp"
#include "scene/deformers.hpp"
#include "scene/rigs/posed_parts.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

using DVec4 = glm::dvec4;

constexpr float default_fov = degrees(35);
constexpr double filled = 0.88;                    // of the picture's width or height
constexpr DVec3 three_quarter_view{0.6, 0.45, 1};  // glTF models face +Z

/// The file's camera, with its pose in the world.
Camera stored_camera(const Scene& scene, const std::string& wanted) {
  const Camera stored = scene.cameras()[choose("camera", wanted, camera_names(scene))];
  return {.lens = stored.lens, .position = stored.node.world_position(), .rotation = stored.node.world_rotation()};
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
  const Mesh mesh = finest(part).mesh;
  const bool by_box = part.levels || mesh.usage().users >= many_copies;
  const DMat4 pose = node.world_from_local();
  const detail::SceneState& state = detail::Access::state(scene);
  const std::uint32_t slot = detail::Access::ref(node).index;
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
      if (!finest(part).mesh.bounds().empty()) {
        reach = glm::max(reach, reach_of(scene, node, part, directions));
      }
    }
  }
  return reach;
}

/// The nearest three-quarter view of every vertex. Camera::frame fits a box, whose empty corners leave a round model
/// small.
DVec3 fitting_eye(const Scene& scene, DVec2 half_view, std::optional<DVec3> target) {
  // Square in doubles, or a model far from the origin would slip out of view.
  const DVec3 back = glm::normalize(three_quarter_view);
  const DVec3 right = glm::normalize(glm::cross(scene.up(), back));
  const DVec3 up = glm::cross(back, right);
  // These are the outward normals of the view's sides, and the eye must reach as far along each as the scene does.
  const DVec4 reach = reach_along(scene, {right + (half_view.x * back), up + (half_view.y * back),
                                          -right + (half_view.x * back), -up + (half_view.y * back)});
  const DVec2 high{reach[0], reach[1]};
  const DVec2 low{reach[2], reach[3]};
  const DVec2 across = target ? DVec2{glm::dot(*target, right), glm::dot(*target, up)} : (high - low) / 2.0;
  const DVec2 depth = glm::max(high - across, low + across) / half_view;
  return (across.x * right) + (across.y * up) + (std::max(depth.x, depth.y) * back);
}

/// Looks from the three-quarter view, unless there is an eye.
Camera own_camera(const Scene& scene, const CameraArguments& flags, Size picture) {
  const Bounds bounds = scene.bounds();
  if (bounds.empty()) {
    note("the scene has nothing to draw");
  }
  const double extent = bounds.empty() ? 0 : glm::length(bounds.size());
  const DVec3 target = flags.target.value_or(bounds.empty() ? DVec3{0} : bounds.center());
  PerspectiveLens lens{.fov = flags.fov_degrees ? degrees(*flags.fov_degrees) : default_fov};
  Camera camera{.position = target + three_quarter_view, .rotation = look_rotation(-three_quarter_view)};
  if (flags.eye) {
    camera.position = *flags.eye;
    if (target != camera.position) {  // an eye at the model's centre keeps the usual direction
      camera.look_at(target);
    }
  } else if (extent > 0) {
    const double half_height = filled * std::tan(lens.fov / 2.0);
    camera.position = fitting_eye(scene, {half_height * picture.width / picture.height, half_height}, flags.target);
    if (flags.target && glm::dot(camera.position - target, three_quarter_view) <= 0) {
      camera.position = target + (0.1 * extent * three_quarter_view);  // a target far in front of the model
    }
  }
  // Reversed float depth keeps its precision at any range, so the planes need only keep out of the way.
  lens.near_plane = std::min(extent > 0 ? extent * 1e-4 : lens.near_plane, lens.near_plane);
  camera.lens = lens;
  return camera;
}

void apply_lens_flags(Lens& lens, const CameraArguments& flags) {
  if (flags.fov_degrees) {
    if (!std::holds_alternative<PerspectiveLens>(lens)) {
      lens = PerspectiveLens{};
    }
    std::get<PerspectiveLens>(lens).fov = degrees(*flags.fov_degrees);
  }
  const auto set_planes = [&](auto& kind) {
    if constexpr (requires { kind.near_plane; }) {
      kind.near_plane = flags.near_plane.value_or(kind.near_plane);
      kind.far_plane = flags.far_plane.value_or(kind.far_plane);
      if (kind.far_plane <= kind.near_plane) {
        throw UsageError{fmt::format("--near, --far: the far plane ({}) must be beyond the near one ({})",
                                     kind.far_plane, kind.near_plane)};
      }
    }
  };
  std::visit(set_planes, lens);
}

}  // namespace

Camera choose_camera(const Scene& scene, const CameraArguments& flags, Size picture) {
  Camera camera = flags.camera ? stored_camera(scene, *flags.camera) : own_camera(scene, flags, picture);
  if (flags.camera) {
    camera.position = flags.eye.value_or(camera.position);
    if (flags.target) {
      camera.look_at(*flags.target);
    }
  }
  if (flags.target == camera.position) {
    throw UsageError{"--target: it is where the eye is, so there is no direction to look in"};
  }
  apply_lens_flags(camera.lens, flags);
  return camera;
}

}  // namespace myriad::cli
