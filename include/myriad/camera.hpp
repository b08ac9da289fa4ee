#pragma once

#include <myriad/bounds.hpp>
#include <myriad/lens.hpp>
#include <myriad/node.hpp>
#include <span>

namespace myriad {

/// A pose and a lens. It looks down its own -Z. A plain value; with `node` set, it follows that scene's rule for
/// threads.
struct Camera {
  struct Perspective {
    DVec3 eye{0, 0, 5};
    DVec3 target{0};
    DVec3 up{0, 1, 0};
    float fov = PerspectiveLens{}.fov;
    double near_plane = near_plane_for(eye, target);  ///< A lens's default, or less if the target is very near.
    double far_plane = no_far_plane;
  };
  struct Orthographic {
    DVec3 eye{0, 0, 5};
    DVec3 target{0};
    DVec3 up{0, 1, 0};
    double height = OrthographicLens{}.height;
    double near_plane = OrthographicLens{}.near_plane;
    double far_plane = far_plane_for(eye, target, height);  ///< A lens's default, or more if the target is far.
  };

  /// A calibration and a pose as OpenCV gives them: pixel centres are whole, and the camera looks along +Z with +Y
  /// down.
  struct OpenCv {
    std::array<double, 9> camera_matrix{};  ///< Row by row. It has no skew.
    Size size{};
    std::vector<double> distortion{};  ///< 4, 5 or 8 coefficients, or none. A fisheye has 4.
    bool fisheye = false;
    DVec3 rvec{0};  ///< With `tvec`, it takes the world's points to the camera's space.
    DVec3 tvec{0};
    double near_plane = PinholeLens{}.near_plane;
    double far_plane = no_far_plane;
  };

  Lens lens{};
  DVec3 position{0};
  Quat rotation = no_rotation;
  /// If set, the pose is relative to this node, and the camera follows it. The node's scale is ignored.
  Node node{};
  World world{};  ///< With none, its node's. It also sees all that is in no world.

  [[nodiscard]] static Camera perspective(const Perspective& desc);
  [[nodiscard]] static Camera orthographic(const Orthographic& desc);
  [[nodiscard]] static Camera opencv(const OpenCv& desc);

  /// Turns toward a point in the world. It stays where it is, and a target right there changes nothing.
  void look_at(DVec3 target, DVec3 up = {0, 1, 0});
  /// Keeps its direction and moves until `bounds` fills a picture of this shape, less a margin (a fraction of the
  /// picture), with its centre in the middle. Fits the near plane, the far one if there is one, and an orthographic
  /// lens's height. Empty bounds change nothing, and a point is framed as a box of size 1.
  void frame(const Bounds& bounds, Size picture, float margin = 0.1F);

  /// `world`, or else its node's.
  [[nodiscard]] World seen_world() const { return world || !node ? world : node.world(); }
  [[nodiscard]] DMat4 world_from_view() const;
  /// With reversed depth in 0..1. Raises an error for a lens that cannot project. For a curved one, it is right only in
  /// the middle of the picture.
  [[nodiscard]] DMat4 clip_from_view(Size picture) const;
  /// Around all that it sees.
  [[nodiscard]] Frustum frustum(Size picture) const;
  /// x and y are pixels from the top left. z is the depth along the view's axis, negative behind the camera; or, for
  /// a lens that `sees_around`, the distance.
  [[nodiscard]] DVec3 project(DVec3 point, Size picture) const;
  [[nodiscard]] DVec3 unproject(DVec3 pixel_and_depth, Size picture) const;
  /// The same for many, in place. The lens is worked out once.
  void project(std::span<DVec3> points, Size picture) const;
  void unproject(std::span<DVec3> pixels_and_depths, Size picture) const;
  /// From the near plane through a point of the picture, with a direction of length 1.
  [[nodiscard]] Ray ray(DVec2 pixel, Size picture) const;

 private:
  [[nodiscard]] static double near_plane_for(DVec3 eye, DVec3 target);
  [[nodiscard]] static double far_plane_for(DVec3 eye, DVec3 target, double height);
};

}  // namespace myriad
