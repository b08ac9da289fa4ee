#pragma once

#include <functional>
#include <limits>
#include <myriad/input.hpp>
#include <myriad/scene.hpp>
#include <optional>

namespace myriad {

enum class ControlMode : std::uint8_t {
  orbit,  ///< A drag turns the camera about the target.
  fly,    ///< A drag turns it on the spot.
};

/// Moves a camera by mouse, keys and touch: see docs/windows.md. It starts from the camera as it is in each frame, so
/// you may move that too. For a camera on a node, places are in that node's space. A plain value.
struct CameraControls {
  bool enabled = true;
  ControlMode mode = ControlMode::orbit;
  /// What the camera orbits; its depth sets the pace of panning, zooming and flying. With none, or one behind the
  /// camera, it becomes the point straight ahead that is level with the middle of the scene.
  std::optional<DVec3> target{};
  /// How near and far zooming may go: the target's depth, or an orthographic lens's height.
  double min_distance = 0;
  double max_distance = std::numeric_limits<double>::infinity();
  bool keys = true;  ///< W, A, S and D fly, and Q and E sink and rise.
  /// Of flying, in scene units a second. With none, as far as the target is.
  std::optional<double> speed{};
  /// If given, as `nearest_surface`, panning and zooming keep to the depth of what is under the pointer.
  std::function<std::optional<DVec3>(const Scene&, const Ray&)> find_surface{};

  /// Follows one frame's input, for a picture that covers `area` of the window. Drags that start outside it are not
  /// followed. A camera that was aimed with the default up is stood upright in a Z-up scene. Returns whether the camera
  /// moved.
  bool update(const Input& input, const Scene& scene, Camera& camera, Rect area, double seconds);

  // The same moves, for your own buttons or a turntable. The scene gives the up axis.
  /// Carries the camera about the target, to its right and upward, by radians. It stops straight above and below.
  void orbit(const Scene& scene, Camera& camera, DVec2 angles);
  /// Shifts the camera so that the target moves this many pixels across the picture.
  void pan(const Scene& scene, Camera& camera, Size picture, DVec2 pixels);
  /// Magnifies what is at the target's depth, and keeps what shows at `pixel` there. The lens's planes follow.
  void zoom(const Scene& scene, Camera& camera, Size picture, DVec2 pixel, double factor);
  /// `Camera::frame`, with the middle of the bounds as the new target.
  void frame(Camera& camera, const Bounds& bounds, Size picture);
};

/// For `CameraControls::find_surface`. The first call builds the scene's hierarchy for queries.
[[nodiscard]] inline std::optional<DVec3> nearest_surface(const Scene& scene, const Ray& ray) {
  const std::optional<RayHit> hit = scene.cast_ray(ray);
  return hit ? std::optional{hit->point} : std::nullopt;
}

}  // namespace myriad
