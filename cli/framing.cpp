#include "framing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/ext/quaternion_double.hpp>
#include <myriad/staging.hpp>

#include "shared.hpp"

namespace myriad::cli {
namespace {

/// One of the file's cameras, as the flags move it.
Camera moved(const Camera& stored, const Scene& scene, const CameraArguments& flags) {
  Camera camera{.lens = stored.lens,
                .position = DVec3{stored.world_from_view()[3]},
                .rotation = stored.node ? stored.node.world_rotation() * stored.rotation : stored.rotation};
  std::optional<DVec3> target = flags.target;
  if (flags.eye && !target && !flags.camera) {
    // A document's camera goes on looking at the point of its axis that is nearest the middle of the scene.
    const Bounds bounds = scene.bounds();
    const DVec3 ahead{camera.rotation * Vec3{0, 0, -1}};
    const double distance = bounds.empty() ? 0 : glm::dot(bounds.center() - camera.position, ahead);
    target = distance > 0 ? std::optional{camera.position + (distance * ahead)} : std::nullopt;
  }
  camera.position = flags.eye.value_or(camera.position);
  if (target && target != camera.position) {
    camera.look_at(*target, scene.up());
  }
  return camera;
}

bool names_a_side(const CameraArguments& flags) { return flags.azimuth_degrees || flags.elevation_degrees; }

/// `metre` is in the scene's units.
void apply_lens_flags(Lens& lens, const CameraArguments& flags, double metre) {
  if (flags.fov_degrees) {
    if (!std::holds_alternative<PerspectiveLens>(lens)) {
      lens = PerspectiveLens{.near_plane = PerspectiveLens{}.near_plane * metre};
    }
    std::get<PerspectiveLens>(lens).fov = degrees(*flags.fov_degrees);
  }
  const auto set_planes = [&](auto& kind) {
    if constexpr (requires { kind.near_plane; }) {
      kind.near_plane = flags.near_plane ? *flags.near_plane * metre : kind.near_plane;
      kind.far_plane = flags.far_plane ? *flags.far_plane * metre : kind.far_plane;
      if (kind.far_plane <= kind.near_plane) {
        throw UsageError{fmt::format("--near, --far: the far plane ({:g} m) must be beyond the near one ({:g} m)",
                                     kind.far_plane / metre, kind.near_plane / metre)};
      }
    }
  };
  std::visit(set_planes, lens);
}

}  // namespace

FramingOptions framing_of(const CameraArguments& flags, double turn) {
  FramingOptions framing{.eye = flags.eye, .target = flags.target};
  framing.fov = flags.fov_degrees ? degrees(*flags.fov_degrees) : framing.fov;
  if (names_a_side(flags) || turn != 0) {
    const DVec3 usual = glm::normalize(framing.toward_eye);
    const double azimuth =
        turn + (flags.azimuth_degrees ? degrees(*flags.azimuth_degrees) : std::atan2(usual.x, usual.z));
    const double elevation = flags.elevation_degrees ? degrees(*flags.elevation_degrees) : std::asin(usual.y);
    const double level = std::max(std::cos(elevation), 1e-4);  // from straight above, the azimuth still turns the view
    framing.toward_eye = {level * std::sin(azimuth), std::sin(elevation), level * std::cos(azimuth)};
  }
  return framing;
}

bool frames_by_itself(const CameraArguments& flags, const std::optional<Camera>& primary) {
  return !flags.camera && !flags.eye && (!primary || names_a_side(flags));
}

Camera choose_camera(const Scene& scene, const CameraArguments& flags, Size picture,
                     const std::optional<Camera>& primary) {
  if (names_a_side(flags) && (flags.eye || flags.camera)) {
    throw UsageError{"--azimuth, --elevation: --eye or --camera says where the camera is already"};
  }
  std::optional<Camera> stored = names_a_side(flags) ? std::nullopt : primary;
  if (flags.camera) {
    const Camera chosen = scene.cameras()[choose("camera", *flags.camera, camera_names(scene))];
    stored = primary && primary->node == chosen.node ? *primary : chosen;
  }
  Camera camera = stored ? moved(*stored, scene, flags) : frame_scene(scene, picture, framing_of(flags));
  if (flags.target == camera.position) {
    throw UsageError{"--target: it is where the eye is, so there is no direction to look in"};
  }
  apply_lens_flags(camera.lens, flags, 1 / scene.options().metres_per_unit);
  return camera;
}

Camera turned(Camera camera, DVec3 pivot, DVec3 up, double radians) {
  const glm::dquat turn = glm::angleAxis(radians, up);
  camera.position = pivot + (turn * (camera.position - pivot));
  camera.rotation = Quat{turn} * camera.rotation;
  return camera;
}

}  // namespace myriad::cli
