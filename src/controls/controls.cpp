#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <myriad/controls.hpp>

namespace myriad {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double zoom_per_notch = 1.2;
constexpr double hurry = 4;
/// A stalled frame must not fling the camera.
constexpr double longest_step = 0.25;

glm::dquat rotation_of(const Camera& camera) { return glm::normalize(glm::dquat{camera.rotation}); }

double depth_of(const Camera& camera, DVec3 point) {
  return glm::dot(point - camera.position, rotation_of(camera) * DVec3{0, 0, -1});
}

/// From the eye to what shows at a pixel and depth. Found at the origin, so that it is as exact far away.
DVec3 offset_of(const Camera& camera, Size picture, DVec2 pixel, double depth) {
  return Camera{.lens = camera.lens, .rotation = camera.rotation}.unproject({pixel, depth}, picture);
}

DVec3& target_of(CameraControls& controls, const Scene& scene, const Camera& camera) {
  if (!controls.target || depth_of(camera, *controls.target) <= 0) {
    const DVec3 ahead = rotation_of(camera) * DVec3{0, 0, -1};
    const Bounds bounds = scene.bounds();
    const DMat4 world_from_view = camera.world_from_view();
    const DVec3 middle = bounds.empty() ? DVec3{0} : bounds.center();
    const double radius = bounds.empty() ? 0 : glm::length(bounds.size()) / 2;
    const double depth = glm::dot(DVec3{world_from_view[3]} - middle, DVec3{world_from_view[2]});
    const double chosen = depth > 0 ? depth : radius / 4;
    controls.target = camera.position + ahead * (chosen > 0 ? chosen : 1 / scene.options().metres_per_unit);
  }
  return *controls.target;
}

/// The turn in the world that swings the view left by `angles.x` and down by `angles.y`, without tipping over.
glm::dquat turn_of(const Camera& camera, DVec3 up, DVec2 angles) {
  const glm::dquat rotation = rotation_of(camera);
  const double pitch = std::atan2(glm::dot(rotation * DVec3{0, 0, 1}, up), glm::dot(rotation * DVec3{0, 1, 0}, up));
  const double wanted = std::clamp(pitch + angles.y, std::min(pitch, -pi / 2), std::max(pitch, pi / 2));
  return glm::angleAxis(angles.x, up) * glm::angleAxis(pitch - wanted, rotation * DVec3{1, 0, 0});
}

void turn(Camera& camera, DVec3& moved, DVec3 pivot, const glm::dquat& by) {
  moved = pivot + by * (moved - pivot);
  camera.rotation = Quat{by * rotation_of(camera)};
}

/// Takes out the roll of a camera that was aimed with the default up, +Y, in a scene whose up is another.
bool stand_upright(Camera& camera, DVec3 up) {
  constexpr double hair = 1e-5;
  const glm::dmat3 axes = glm::mat3_cast(rotation_of(camera));
  const bool has_default_up = std::abs(axes[0].y) < hair && axes[1].y > -hair;
  const bool is_upright = std::abs(glm::dot(axes[0], up)) < 10 * hair && glm::dot(axes[1], up) > -10 * hair;
  if (camera.node || !has_default_up || is_upright) {
    return false;
  }
  camera.rotation = Quat{glm::quatLookAtRH(-axes[2], up)};
  return true;
}

/// Keeps the target from being cut off after its depth changed. Reversed depth loses nothing to a close near plane.
template <class AnyPerspective>
void fit_planes(AnyPerspective* lens, double before, double after) {
  if (lens != nullptr) {
    lens->near_plane = std::min(lens->near_plane, after / 20);
    lens->far_plane += std::max(after - before, 0.0);
  }
}

/// In the camera's own axes, but with y for the scene's up.
DVec3 flight_of(const Input& input) {
  const auto held = [&](Key key) { return input.down(key) && !input.in_shortcut(key) ? 1.0 : 0.0; };
  const auto axis = [&](Key less, Key more) { return held(more) - held(less); };
  return DVec3{axis(Key::a, Key::d), axis(Key::q, Key::e), axis(Key::w, Key::s)} * (input.down(Key::shift) ? hurry : 1);
}

}  // namespace

void CameraControls::orbit(const Scene& scene, Camera& camera, DVec2 angles) {
  stand_upright(camera, scene.up());
  turn(camera, camera.position, target_of(*this, scene, camera), turn_of(camera, scene.up(), angles));
}

void CameraControls::pan(const Scene& scene, Camera& camera, Size picture, DVec2 pixels) {
  DVec3& pivot = target_of(*this, scene, camera);
  const double depth = depth_of(camera, pivot);
  const DVec3 shift = offset_of(camera, picture, DVec2{0}, depth) - offset_of(camera, picture, pixels, depth);
  camera.position += shift;
  pivot += shift;
}

void CameraControls::zoom(const Scene& scene, Camera& camera, Size picture, DVec2 pixel, double factor) {
  DVec3& pivot = target_of(*this, scene, camera);
  const double depth = depth_of(camera, pivot);
  auto* parallel = std::get_if<OrthographicLens>(&camera.lens);
  const double extent = parallel != nullptr ? parallel->height : depth;
  // Past these, doubles could not tell the eye from the target, nor floats hold the projection.
  const double least = std::max({min_distance, glm::length(pivot) * 1e-12, 1e-9});
  const double most = std::min(max_distance, 1e15);
  const double shrink = std::clamp(extent / factor, std::min(least, extent), std::max(most, extent)) / extent;

  const DVec3 anchor = offset_of(camera, picture, pixel, depth);
  if (parallel != nullptr) {
    parallel->height *= shrink;
    const DVec3 shift = anchor - offset_of(camera, picture, pixel, depth);
    camera.position += shift;
    pivot += shift;
    return;
  }
  const DVec3 to_pivot = pivot - camera.position;
  camera.position += anchor * (1 - shrink);
  pivot = camera.position + to_pivot * shrink;
  fit_planes(std::get_if<PerspectiveLens>(&camera.lens), depth, depth * shrink);
  fit_planes(std::get_if<PinholeLens>(&camera.lens), depth, depth * shrink);
  fit_planes(std::get_if<FisheyeLens>(&camera.lens), depth, depth * shrink);
}

void CameraControls::frame(Camera& camera, const Bounds& bounds, Size picture) {
  if (!bounds.empty()) {
    camera.frame(bounds, picture);
    const DVec3 in_view = (bounds.center() - DVec3{camera.world_from_view()[3]}) * glm::dmat3{camera.world_from_view()};
    target = camera.position + rotation_of(camera) * in_view;
  }
}

bool CameraControls::update(const Input& input, const Scene& scene, Camera& camera, Rect area, double seconds) {
  if (!enabled || area.width == 0 || area.height == 0) {
    return false;
  }
  const bool righted = stand_upright(camera, scene.up());
  const Size picture{area.width, area.height};
  const DVec2 corner{area.x, area.y};
  const auto inside = [&](DVec2 point) {
    const DVec2 at = point - corner;
    return at.x >= 0 && at.y >= 0 && at.x < area.width && at.y < area.height;
  };
  const auto drag = [&](Button button) { return inside(input.press_point(button)) ? input.drag(button) : DVec2{0}; };
  const bool over = inside(input.pointer());
  const bool sliding = input.down(Key::shift) && mode == ControlMode::orbit;
  const DVec2 swing = sliding ? DVec2{0} : drag(Button::left);
  const DVec2 slide =
      drag(Button::left) - swing + drag(Button::middle) + drag(Button::right) + (over ? input.swipe() : DVec2{0});
  const double factor = over ? std::pow(zoom_per_notch, input.wheel().y) * input.pinch() : 1;
  const DVec3 flight = keys ? flight_of(input) : DVec3{0};
  if (swing == DVec2{0} && slide == DVec2{0} && factor == 1 && flight == DVec3{0}) {
    return righted;
  }

  const DVec2 pixel = input.pointer() - corner;
  std::optional<DVec3> point;
  if (find_surface && (slide != DVec2{0} || factor != 1)) {
    const auto find = find_surface;  // a copy, as it may replace these controls
    point = find(scene, camera.ray(pixel - slide, picture));
  }
  DVec3& pivot = target_of(*this, scene, camera);
  if (point) {
    const double depth = camera.project(*point, picture).z;
    pivot += rotation_of(camera) * DVec3{0, 0, depth > 0 ? depth_of(camera, pivot) - depth : 0};
  }
  if (slide != DVec2{0}) {
    pan(scene, camera, picture, slide);
  }
  if (factor != 1) {
    zoom(scene, camera, picture, pixel, factor);
  }
  if (swing != DVec2{0}) {
    const DVec2 angles = DVec2{-swing.x, swing.y} * (pi / area.height);
    if (mode == ControlMode::orbit) {
      orbit(scene, camera, angles);
    } else {
      turn(camera, pivot, camera.position, turn_of(camera, scene.up(), angles / 2.0));
    }
  }
  const DVec3 step = (rotation_of(camera) * DVec3{flight.x, 0, flight.z} + scene.up() * flight.y) *
                     (speed.value_or(depth_of(camera, pivot)) * std::min(seconds, longest_step));
  camera.position += step;
  pivot += step;
  return true;
}

}  // namespace myriad
