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
                .rotation = stored.node ? stored.node.world_rotation() * stored.rotation : stored.rotation,
                .world = stored.seen_world()};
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

void check_sensor_flags(const CameraArguments& flags) {
  const bool is_calibrated = !flags.intrinsics.empty();
  if (!is_calibrated && (flags.fisheye || !flags.distortion.empty())) {
    throw UsageError{"--fisheye, --distortion: give --intrinsics too"};
  }
  if ((is_calibrated && flags.panorama) || ((is_calibrated || flags.panorama) && flags.fov_degrees)) {
    throw UsageError{"--fov, --intrinsics, --panorama: each chooses the lens, so give only one"};
  }
  if (flags.rvec.has_value() != flags.tvec.has_value()) {
    throw UsageError{"--rvec, --tvec: give both"};
  }
  if (flags.tvec && (flags.eye || flags.target || names_a_side(flags))) {
    throw UsageError{
        "--rvec, --tvec: they say where the camera is, so give no --eye, --target, --azimuth or --elevation"};
  }
}

/// With the flags' pose, and their lens if they have one.
Camera calibrated(const CameraArguments& flags, Size picture) {
  const std::vector<double> k = flags.intrinsics.empty() ? std::vector<double>{1, 1, 0, 0} : flags.intrinsics;
  try {
    return Camera::opencv({{k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1},
                           picture,
                           flags.distortion,
                           flags.fisheye,
                           flags.rvec.value_or(DVec3{0}),
                           flags.tvec.value_or(DVec3{0})});
  } catch (const Error& error) {
    throw UsageError{fmt::format("--intrinsics, --distortion: {}", error.what())};
  }
}

/// The new one takes the old one's planes, if that is a perspective one.
void replace_lens(Lens& lens, Lens wanted, double metre) {
  const auto* old = std::get_if<PerspectiveLens>(&lens);
  const PerspectiveLens planes =
      old != nullptr ? *old : PerspectiveLens{.near_plane = PerspectiveLens{}.near_plane * metre};
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.near_plane; }) {
          kind.near_plane = planes.near_plane;
          kind.far_plane = planes.far_plane;
        }
      },
      wanted);
  lens = wanted;
}

World world_of(const Scene& scene, const CameraArguments& flags, World own) {
  const std::vector<World> worlds = scene.worlds();
  if (!flags.world) {
    return own || worlds.empty() ? own : worlds.front();
  }
  std::vector<std::string> names(worlds.size());
  std::ranges::transform(worlds, names.begin(), [](World world) { return world.desc().name; });
  return worlds[choose("world", *flags.world, names)];
}

/// `metre` is in the scene's units.
void apply_lens_flags(Lens& lens, const CameraArguments& flags, Size picture, double metre) {
  if (flags.panorama || !flags.intrinsics.empty()) {
    replace_lens(lens, flags.panorama ? EquirectangularLens{} : calibrated(flags, picture).lens, metre);
  }
  if (flags.fov_degrees) {
    replace_lens(lens, PerspectiveLens{}, metre);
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
  if (const std::vector<double>& k = flags.intrinsics; !k.empty() && k[1] > 0 && k[3] > 0) {
    framing.fov = static_cast<float>(2 * std::atan(k[3] / k[1]));
  }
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
  return !flags.camera && !flags.eye && !flags.tvec && (!primary || names_a_side(flags));
}

Camera choose_camera(const Scene& scene, const CameraArguments& flags, Size picture,
                     const std::optional<Camera>& primary) {
  if (names_a_side(flags) && (flags.eye || flags.camera)) {
    throw UsageError{"--azimuth, --elevation: --eye or --camera says where the camera is already"};
  }
  check_sensor_flags(flags);
  std::optional<Camera> stored = names_a_side(flags) ? std::nullopt : primary;
  if (flags.camera) {
    const Camera chosen = scene.cameras()[choose("camera", *flags.camera, camera_names(scene))];
    stored = primary && primary->node == chosen.node ? *primary : chosen;
  }
  Camera camera = stored ? moved(*stored, scene, flags) : frame_scene(scene, picture, framing_of(flags));
  if (flags.tvec) {
    const Camera posed = calibrated(flags, picture);
    camera.position = posed.position;
    camera.rotation = posed.rotation;
  }
  camera.world = world_of(scene, flags, camera.world);
  if (flags.target == camera.position) {
    throw UsageError{"--target: it is where the eye is, so there is no direction to look in"};
  }
  apply_lens_flags(camera.lens, flags, picture, 1 / scene.options().metres_per_unit);
  return camera;
}

Camera turned(Camera camera, DVec3 pivot, DVec3 up, double radians) {
  const glm::dquat turn = glm::angleAxis(radians, up);
  camera.position = pivot + (turn * (camera.position - pivot));
  camera.rotation = Quat{turn} * camera.rotation;
  return camera;
}

}  // namespace myriad::cli
