#include "studio.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr float default_fov = degrees(35);
constexpr DVec3 three_quarter_view{0.6, 0.45, 1};  // glTF models face +Z
// The lights are placed as the camera sees them, so that any view is lit alike.
constexpr Vec3 toward_key{-0.55F, 0.7F, 0.6F};
constexpr Vec3 toward_fill{0.8F, 0.05F, 0.45F};

/// The file's camera, with its pose in the world.
Camera stored_camera(const Scene& scene, const std::string& wanted) {
  const Camera stored = scene.cameras()[choose("camera", wanted, camera_names(scene))];
  return {.lens = stored.lens, .position = stored.node.world_position(), .rotation = stored.node.world_rotation()};
}

/// Looks from the three-quarter view, unless there is an eye.
Camera own_camera(const Scene& scene, const CameraArguments& flags, Size picture) {
  Bounds bounds = scene.bounds();
  if (bounds.empty()) {
    note("the scene has nothing to draw");
    bounds = {.min = DVec3{-1}, .max = DVec3{1}};
  }
  const DVec3 target = flags.target.value_or(bounds.center());
  PerspectiveLens lens{.fov = flags.fov_degrees ? degrees(*flags.fov_degrees) : default_fov};
  Camera camera{.lens = lens, .rotation = look_rotation(-three_quarter_view)};
  if (flags.eye) {
    camera.position = *flags.eye;
    if (target != camera.position) {  // an eye at the model's centre keeps the usual direction
      camera.look_at(target);
    }
  } else {
    const DVec3 reach = glm::max(bounds.max - target, target - bounds.min);
    camera.frame({.min = target - reach, .max = target + reach}, picture);
    if (flags.target) {
      camera.look_at(target);
    }
  }
  // Reversed float depth keeps its precision at any range, so the planes need only keep out of the way.
  const double extent = glm::length(bounds.size());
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

bool has_lights(const Scene& scene) {
  return std::ranges::any_of(scene.nodes(), [](Node node) { return node.light().has_value(); });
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

void add_lights(Scene& scene, const Camera& camera, const LightArguments& flags) {
  if (flags.sun == DVec3{0}) {
    throw UsageError{"--sun: 0,0,0 is no direction"};
  }
  const bool automatic = !flags.sun && !flags.sun_intensity && !flags.ambient && !has_lights(scene);
  if (automatic || flags.sun || flags.sun_intensity) {
    DirectionalLight sun{.toward_light = flags.sun ? Vec3{glm::normalize(*flags.sun)} : camera.rotation * toward_key};
    sun.intensity = flags.sun_intensity.value_or(sun.intensity);
    scene.add().set_light(sun);
  }
  if (automatic) {
    scene.add().set_light(
        DirectionalLight{.toward_light = camera.rotation * toward_fill, .color = {0.85F, 0.92F, 1}, .intensity = 0.8F});
  }
  if (automatic || flags.ambient) {
    scene.set_ambient(Color::grey(flags.ambient.value_or(0.3F)));
  }
}

}  // namespace myriad::cli
