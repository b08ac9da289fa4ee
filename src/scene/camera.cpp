#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <myriad/camera.hpp>

#include "base/fail.hpp"
#include "math/orientation.hpp"
#include "scene/curved_lens.hpp"

namespace myriad {
namespace {

using detail::CurvedLens;
using glm::dvec4;

// Kept apart from a matrix so that positions are subtracted before they are turned, which loses nothing far away.
struct RigidPose {
  glm::dmat3 axes{1};
  DVec3 origin{0};

  [[nodiscard]] DVec3 to_world(DVec3 local) const { return origin + axes * local; }
  [[nodiscard]] DVec3 to_local(DVec3 world) const { return (world - origin) * axes; }
};

// The node's place and direction, without its scale, shear or mirroring.
RigidPose mount_of(const Camera& camera) {
  if (!camera.node) {
    return {};
  }
  const DMat4 matrix = camera.node.drawn_world_from_local();
  const DVec3 up{matrix[1]};
  const DVec3 back = DVec3{matrix[2]} == DVec3{0} ? glm::cross(DVec3{matrix[0]}, up) : DVec3{matrix[2]};
  return {look_axes(-back, up), matrix[3]};
}

RigidPose pose_of(const Camera& camera) {
  const glm::dquat rotation{camera.rotation};
  const DVec3& position = camera.position;
  if (!std::isfinite(position.x + position.y + position.z + glm::length(rotation))) {
    fail(ErrorCode::invalid_argument, "the camera's position ({}, {}, {}) and its rotation must be finite", position.x,
         position.y, position.z);
  }
  const RigidPose mount = mount_of(camera);
  return {mount.axes * glm::mat3_cast(glm::normalize(rotation)), mount.to_world(position)};
}

// An empty picture, as of a minimised window, counts as one pixel.
DVec2 pixels_of(Size picture) { return {std::max(picture.width, 1U), std::max(picture.height, 1U)}; }

bool is_positive(double value) { return std::isfinite(value) && value > 0; }

// The rows of clip_from_view.
struct Projection {
  dvec4 x{0};
  dvec4 y{0};
  dvec4 z{0};
  dvec4 w{0, 0, -1, 0};

  [[nodiscard]] DMat4 matrix() const { return glm::transpose(DMat4{x, y, z, w}); }
  [[nodiscard]] bool parallel() const { return DVec3{w} == DVec3{0}; }

  // Makes z / w fall from 1 to 0 between these depths.
  void set_planes(double near_plane, double far_plane) {
    const double near_w = w.w - w.z * near_plane;
    z = far_plane == no_far_plane ? dvec4{0, 0, 0, near_w}
                                  : dvec4{0, 0, 1, far_plane} * (near_w / (far_plane - near_plane));
  }

  // The points of view space that land on `clip`. The ray starts at depth 0, and gains 1 of depth with each step.
  [[nodiscard]] Ray line_through(DVec2 clip) const {
    const dvec4 a = x - clip.x * w;
    const dvec4 b = y - clip.y * w;
    const auto solve = [&](double a_value, double b_value) {
      return DVec2{a_value * b.y - a.y * b_value, a.x * b_value - a_value * b.x} / (a.x * b.y - a.y * b.x);
    };
    return {{solve(-a.w, -b.w), 0}, {solve(a.z, b.z), -1}};
  }
};

Projection perspective_projection(DVec2 scale, DVec2 center, double near_plane, double far_plane) {
  if (!is_positive(near_plane) || !(far_plane > near_plane)) {
    fail(ErrorCode::invalid_argument, "a perspective lens needs 0 < near_plane < far_plane, not {} and {}", near_plane,
         far_plane);
  }
  Projection rows{.x = {scale.x, 0, -center.x, 0}, .y = {0, scale.y, -center.y, 0}};
  rows.set_planes(near_plane, far_plane);
  return rows;
}

DVec2 clip_from_pixel(DVec2 pixel, Size picture) { return (pixel / pixels_of(picture) - 0.5) * DVec2{2, -2}; }

Projection projection_of(const PerspectiveLens& lens, double aspect) {
  if (!is_positive(lens.fov) || lens.fov >= std::numbers::pi) {
    fail(ErrorCode::invalid_argument, "a lens's fov must be between 0 and pi radians, not {}; degrees() converts",
         lens.fov);
  }
  const double scale = 1 / std::tan(lens.fov / 2.0);
  return perspective_projection({scale / aspect, scale}, {0, 0}, lens.near_plane, lens.far_plane);
}

template <class Calibrated>
Projection calibrated_projection(const Calibrated& lens, std::string_view kind) {
  if (!is_positive(lens.focal_length.x) || !is_positive(lens.focal_length.y)) {
    fail(ErrorCode::invalid_argument, "a {} lens's focal_length must be finite and above 0, not ({}, {})", kind,
         lens.focal_length.x, lens.focal_length.y);
  }
  if (!std::isfinite(lens.principal_point.x + lens.principal_point.y)) {
    fail(ErrorCode::invalid_argument, "a {} lens's principal_point must be finite", kind);
  }
  if (lens.size.width == 0 || lens.size.height == 0) {
    fail(ErrorCode::invalid_argument, "a {} lens needs the size of the calibrated image, not {}x{}", kind,
         lens.size.width, lens.size.height);
  }
  if (!std::ranges::all_of(lens.distortion, [](double value) { return std::isfinite(value); })) {
    fail(ErrorCode::invalid_argument, "a {} lens's distortion must be finite", kind);
  }
  return perspective_projection(2.0 * lens.focal_length / pixels_of(lens.size),
                                clip_from_pixel(lens.principal_point, lens.size), lens.near_plane, lens.far_plane);
}

Projection projection_of(const PinholeLens& lens, double /*aspect*/) { return calibrated_projection(lens, "pinhole"); }

Projection projection_of(const FisheyeLens& lens, double /*aspect*/) {
  if (!is_positive(lens.fov) || lens.fov > degrees(360.01F)) {
    fail(ErrorCode::invalid_argument,
         "a fisheye lens's fov must be above 0 and at most 2 pi radians, not {}; degrees() converts", lens.fov);
  }
  return calibrated_projection(lens, "fisheye");
}

Projection projection_of(const EquirectangularLens& lens, double /*aspect*/) {
  return perspective_projection(DVec2{1, 2} / std::numbers::pi, {0, 0}, lens.near_plane, lens.far_plane);
}

Projection projection_of(const OrthographicLens& lens, double aspect) {
  if (!is_positive(lens.height)) {
    fail(ErrorCode::invalid_argument, "an orthographic lens's height must be finite and above 0, not {}", lens.height);
  }
  if (!is_positive(lens.far_plane - lens.near_plane)) {
    fail(ErrorCode::invalid_argument, "an orthographic lens needs a finite near_plane < far_plane, not {} and {}",
         lens.near_plane, lens.far_plane);
  }
  Projection rows{.x = {2 / (lens.height * aspect), 0, 0, 0}, .y = {0, 2 / lens.height, 0, 0}, .w = {0, 0, 0, 1}};
  rows.set_planes(lens.near_plane, lens.far_plane);
  return rows;
}

Projection projection_of(const MatrixLens& lens, double /*aspect*/) {
  if (!is_positive(std::abs(glm::determinant(lens.clip_from_view)))) {
    fail(ErrorCode::invalid_argument, "a matrix lens's clip_from_view must be finite and have an inverse");
  }
  const DMat4 row = glm::transpose(lens.clip_from_view);
  Projection rows{row[0], row[1], row[2], row[3]};
  if (lens.depth != ClipDepth::one_to_zero) {
    rows.z = (rows.w - rows.z) * (lens.depth == ClipDepth::zero_to_one ? 1 : 0.5);
  }
  return rows;
}

Projection projection_of(const Camera& camera, Size picture) {
  const DVec2 pixels = pixels_of(picture);
  return std::visit([&](const auto& lens) { return projection_of(lens, pixels.x / pixels.y); }, camera.lens);
}

std::optional<CurvedLens> curve_of(const Camera& camera) {
  if (is_curved(camera.lens)) {
    projection_of(camera, {});  // which checks it
  }
  return CurvedLens::of(camera.lens);
}

// Where a box must be for a lens to frame it, and what the lens must change.
struct Fit {
  DVec3 center{0};  // In view space.
  double zoom = 1;  // Of a parallel projection, which moving does not zoom.
  double near_plane = 0;
  double far_plane = 0;
};

// `edges` are the box's three half edges, in view space. It is to reach `fill` of the way to the picture's sides.
Fit fit_box(const Projection& rows, const glm::dmat3& edges, double radius, double fill) {
  const auto reach_along = [&](DVec3 normal) { return glm::dot(glm::abs(normal * edges), DVec3{1}); };
  const Ray axis = rows.line_through({0, 0});
  // Something seen end on would fill the picture from no distance at all.
  const double least = radius * 1e-3;
  if (rows.parallel()) {
    const double span = std::max({reach_along(rows.x), reach_along(rows.y), least * glm::length(DVec3{rows.y})});
    const double zoom = fill * rows.w.w / span;
    return {axis.origin / zoom + axis.direction * (3 * radius), zoom, 0, 6 * radius};
  }
  const double half_depth = reach_along({0, 0, 1});
  double depth = half_depth + least;
  for (const dvec4& side : {rows.x, -rows.x, rows.y, -rows.y}) {
    const dvec4 plane = fill * rows.w - side;
    const double outside = reach_along(plane) - glm::dot(plane, dvec4{axis.origin, 1});
    depth = std::max(depth, outside / glm::dot(DVec3{plane}, axis.direction));
  }
  // Reversed depth loses nothing to a close near plane, and it leaves room to move in.
  return {axis.origin + axis.direction * depth, 1, (depth - half_depth) / 100, 2 * (depth + radius)};
}

template <class AnyPerspective>
void apply(const Fit& fit, Projection /*rows*/, AnyPerspective& lens) {
  lens.near_plane = fit.near_plane;
  lens.far_plane = lens.far_plane == no_far_plane ? no_far_plane : fit.far_plane;
}

void apply(const Fit& fit, Projection /*rows*/, OrthographicLens& lens) {
  lens = {lens.height / fit.zoom, fit.near_plane, fit.far_plane};
}

void apply(const Fit& fit, Projection rows, MatrixLens& lens) {
  const dvec4 zoom{DVec3{fit.zoom}, 1};
  rows.x *= zoom;
  rows.y *= zoom;
  const bool endless = DVec3{rows.z} == DVec3{0};
  rows.set_planes(fit.near_plane, endless ? no_far_plane : fit.far_plane);
  lens = {rows.matrix(), ClipDepth::one_to_zero};
}

template <class Desc>
Camera aimed_camera(const Desc& desc, const Lens& lens) {
  Camera camera{.lens = lens, .position = desc.eye};
  projection_of(camera, {});  // Refuses a bad lens here, not at the first frame.
  camera.look_at(desc.target, desc.up);
  return camera;
}

}  // namespace

double Camera::near_plane_for(DVec3 eye, DVec3 target) {
  const double usual = PerspectiveLens{}.near_plane;
  return eye == target ? usual : std::min(usual, glm::distance(eye, target) / 20);
}

double Camera::far_plane_for(DVec3 eye, DVec3 target, double height) {
  return std::max(far_plane_for_height(height), 10 * glm::distance(eye, target));
}

Camera Camera::perspective(const Perspective& desc) {
  return aimed_camera(desc, PerspectiveLens{desc.fov, desc.near_plane, desc.far_plane});
}

Camera Camera::orthographic(const Orthographic& desc) {
  return aimed_camera(desc, OrthographicLens{desc.height, desc.near_plane, desc.far_plane});
}

Camera Camera::opencv(const OpenCv& desc) {
  const auto& [fx, skew, cx, below_fx, fy, cy, last_x, last_y, last] = desc.camera_matrix;
  if (skew != 0 || below_fx != 0 || last_x != 0 || last_y != 0 || last != 1) {
    fail(ErrorCode::invalid_argument,
         "a camera_matrix must be fx, 0, cx, 0, fy, cy, 0, 0, 1: row by row, and with no skew");
  }
  if (!std::isfinite(glm::length(desc.rvec) + glm::length(desc.tvec))) {
    fail(ErrorCode::invalid_argument, "a camera's rvec and tvec must be finite");
  }
  if (const std::size_t count = desc.distortion.size(); count > 0 && count < 8 && count != 4 && count != 5) {
    fail(ErrorCode::invalid_argument, "a distortion has 4, 5 or 8 coefficients in OpenCV's order, and not {}", count);
  }
  const auto lens_of = [&](auto lens) {
    const std::size_t known = std::min(lens.distortion.size(), desc.distortion.size());
    if (std::ranges::any_of(std::span{desc.distortion}.subspan(known), [](double value) { return value != 0; })) {
      fail(ErrorCode::unsupported, "a {} lens has at most {} coefficients of distortion, and this one has {}",
           desc.fisheye ? "fisheye" : "pinhole", known, desc.distortion.size());
    }
    lens = {{desc.camera_matrix[0], desc.camera_matrix[4]},
            DVec2{desc.camera_matrix[2], desc.camera_matrix[5]} + 0.5,
            desc.size,
            desc.near_plane,
            desc.far_plane};
    std::copy_n(desc.distortion.begin(), known, lens.distortion.begin());
    return Lens{lens};
  };
  const double angle = glm::length(desc.rvec);
  const glm::dquat back = glm::angleAxis(-angle, angle > 0 ? desc.rvec / angle : DVec3{1, 0, 0});
  const Camera camera{.lens = desc.fisheye ? lens_of(FisheyeLens{}) : lens_of(PinholeLens{}),
                      .position = back * -desc.tvec,
                      .rotation = Quat{back * glm::dquat::wxyz(0, 1, 0, 0)}};
  projection_of(camera, {});
  return camera;
}

void Camera::look_at(DVec3 target, DVec3 up) {
  const RigidPose mount = mount_of(*this);
  const DVec3 direction = mount.to_local(target) - position;
  if (direction != DVec3{0}) {
    rotation = look_rotation(direction, up * mount.axes);
  }
}

void Camera::frame(const Bounds& bounds, Size picture, float margin) {
  if (!(margin >= 0) || margin >= 1) {
    fail(ErrorCode::invalid_argument, "a frame's margin must be at least 0 and less than 1, not {}", margin);
  }
  if (bounds.empty()) {
    return;
  }
  const DVec3 half = bounds.min == bounds.max ? DVec3{0.5} : bounds.size() / 2.0;
  const double radius = std::hypot(half.x, half.y, half.z);
  if (!std::isfinite(radius + bounds.min.x + bounds.min.y + bounds.min.z)) {
    fail(ErrorCode::invalid_argument, "cannot frame bounds that are not finite");
  }
  const glm::dmat3 axes = pose_of(*this).axes;
  glm::dmat3 edges = glm::transpose(axes);
  for (int axis = 0; axis < 3; ++axis) {
    edges[axis] *= half[axis];
  }
  const Projection rows = projection_of(*this, picture);
  const Fit fit = fit_box(rows, edges, radius, 1.0 - margin);
  position = mount_of(*this).to_local(bounds.center() - axes * fit.center);
  std::visit([&](auto& kind) { apply(fit, rows, kind); }, lens);
}

DMat4 Camera::world_from_view() const {
  const RigidPose pose = pose_of(*this);
  DMat4 matrix{pose.axes};
  matrix[3] = {pose.origin, 1};
  return matrix;
}

DMat4 Camera::clip_from_view(Size picture) const { return projection_of(*this, picture).matrix(); }

Frustum Camera::frustum(Size picture) const {
  const RigidPose pose = pose_of(*this);
  const std::optional<CurvedLens> curve = curve_of(*this);
  Frustum result = curve ? curve->frustum() : Frustum::from_matrix(clip_from_view(picture));
  for (dvec4& plane : result.planes) {
    const DVec3 normal = pose.axes * DVec3{plane};
    plane = {normal, plane.w - glm::dot(normal, pose.origin)};
  }
  return result;
}

void Camera::project(std::span<DVec3> points, Size picture) const {
  const RigidPose pose = pose_of(*this);
  const std::optional<CurvedLens> curve = curve_of(*this);
  const DMat4 projection = curve ? DMat4{1} : clip_from_view(picture);
  const DVec2 pixels = pixels_of(picture);
  const bool by_distance = sees_around(lens);
  for (DVec3& point : points) {
    const dvec4 view{pose.to_local(point), 1};
    if (curve) {
      point = {curve->place_of(view) * pixels, by_distance ? glm::length(DVec3{view}) : -view.z};
    } else {
      const dvec4 clip = projection * view;
      // A point beside the eye lands far outside the picture, rather than on NaN.
      const double w = clip.w == 0 ? std::numeric_limits<float>::min() : clip.w;
      point = {(DVec2{clip.x, -clip.y} / w + 1.0) / 2.0 * pixels, -view.z};
    }
  }
}

void Camera::unproject(std::span<DVec3> pixels_and_depths, Size picture) const {
  const RigidPose pose = pose_of(*this);
  if (const std::optional<CurvedLens> curve = curve_of(*this)) {
    for (DVec3& point : pixels_and_depths) {
      const DVec3 along = curve->direction_at(DVec2{point} / pixels_of(picture)).along;
      point = pose.to_world(along * (point.z / (sees_around(lens) ? 1 : -along.z)));
    }
    return;
  }
  const Projection rows = projection_of(*this, picture);
  for (DVec3& point : pixels_and_depths) {
    const Ray line = rows.line_through(clip_from_pixel(point, picture));
    point = pose.to_world(line.origin + line.direction * point.z);
  }
}

DVec3 Camera::project(DVec3 point, Size picture) const {
  project(std::span{&point, 1}, picture);
  return point;
}

DVec3 Camera::unproject(DVec3 pixel_and_depth, Size picture) const {
  unproject(std::span{&pixel_and_depth, 1}, picture);
  return pixel_and_depth;
}

Ray Camera::ray(DVec2 pixel, Size picture) const {
  const RigidPose pose = pose_of(*this);
  if (const std::optional<CurvedLens> curve = curve_of(*this)) {
    const DVec3 along = curve->direction_at(pixel / pixels_of(picture)).along;
    return {pose.to_world(along * curve->near_distance), pose.axes * along};
  }
  const Projection rows = projection_of(*this, picture);
  const Ray line = rows.line_through(clip_from_pixel(pixel, picture));
  const dvec4 near_plane = rows.w - rows.z;
  const double depth = -glm::dot(near_plane, dvec4{line.origin, 1}) / glm::dot(DVec3{near_plane}, line.direction);
  return {pose.to_world(line.origin + line.direction * depth), pose.axes * glm::normalize(line.direction)};
}

}  // namespace myriad
