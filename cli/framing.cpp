#include "framing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <myriad/staging.hpp>

#include "shared.hpp"

namespace myriad::cli {
namespace {

/// The file's camera, with its pose in the world.
Camera stored_camera(const Scene& scene, const std::string& wanted) {
  const Camera stored = scene.cameras()[choose("camera", wanted, camera_names(scene))];
  return {.lens = stored.lens, .position = stored.node.world_position(), .rotation = stored.node.world_rotation()};
}

FramingOptions framing_of(const CameraArguments& flags) {
  FramingOptions framing{.eye = flags.eye, .target = flags.target};
  framing.fov = flags.fov_degrees ? degrees(*flags.fov_degrees) : framing.fov;
  if (flags.azimuth_degrees || flags.elevation_degrees) {
    const DVec3 usual = glm::normalize(framing.toward_eye);
    const double azimuth = flags.azimuth_degrees ? degrees(*flags.azimuth_degrees) : std::atan2(usual.x, usual.z);
    const double elevation = flags.elevation_degrees ? degrees(*flags.elevation_degrees) : std::asin(usual.y);
    const double level = std::max(std::cos(elevation), 1e-4);  // from straight above, the azimuth still turns the view
    framing.toward_eye = {level * std::sin(azimuth), std::sin(elevation), level * std::cos(azimuth)};
  }
  return framing;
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
  if ((flags.azimuth_degrees || flags.elevation_degrees) && (flags.eye || flags.camera)) {
    throw UsageError{"--azimuth, --elevation: --eye or --camera says where the camera is already"};
  }
  Camera camera = flags.camera ? stored_camera(scene, *flags.camera) : frame_scene(scene, picture, framing_of(flags));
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
